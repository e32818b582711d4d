package com.alibaba.datax.plugin.writer.milvuswriter.testing;

import com.google.common.base.Throwables;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;

/** Lets test support throw I/O and interrupt failures without declaring them. */
public final class Unchecked {
  private Unchecked() {}

  /** A step with no result. */
  public interface Step {
    void run() throws Exception;
  }

  public static <T> T get(Callable<T> step) {
    try {
      return step.call();
    } catch (Exception e) {
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }

  public static void run(Step step) {
    get(
        () -> {
          step.run();
          return null;
        });
  }

  public static void sleep(long millis) {
    run(() -> Thread.sleep(millis));
  }

  /** Polls for up to a minute and a half. */
  public static void await(String what, BooleanSupplier condition) {
    Instant deadline = Instant.now().plusSeconds(90);
    while (!condition.getAsBoolean()) {
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("Timed out waiting for " + what);
      }
      sleep(25);
    }
  }
}
