package com.alibaba.datax.plugin.writer.milvuswriter.delivery;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Threads that belong to one task, start when first needed, and end with it. */
final class Workers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Workers.class);
  private static final long STOP_WAIT_SECONDS = 5;

  private final String name;
  private final ExecutorService threads;

  Workers(String role, int count) {
    name = "milvuswriter-" + role;
    threads =
        Executors.newFixedThreadPool(
            count, new ThreadFactoryBuilder().setNameFormat(name).setDaemon(true).build());
  }

  <T> Future<T> submit(Callable<T> work) {
    return threads.submit(work);
  }

  /** Throws what the work threw. */
  static <T> T await(Future<T> work) throws InterruptedException {
    try {
      return work.get();
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    if (!Uninterruptibles.awaitTerminationUninterruptibly(
        threads, STOP_WAIT_SECONDS, TimeUnit.SECONDS)) {
      LOG.warn("Thread {} has not stopped yet", name);
    }
  }
}
