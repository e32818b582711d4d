package com.alibaba.datax.plugin.writer.milvuswriter.delivery;

import com.alibaba.datax.plugin.writer.milvuswriter.client.Retry;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;

/** What became of a job's rows. DataX passes nothing from tasks to the job, so they share this. */
public final class Totals {
  final LongAdder received = new LongAdder();
  final LongAdder written = new LongAdder();
  final LongAdder merged = new LongAdder();
  final LongAdder dirty = new LongAdder();
  final LongAdder bytes = new LongAdder();
  final LongAdder waitedMs = new LongAdder();
  final AtomicReference<String> firstRejection = new AtomicReference<>("");
  private final Retry retry;

  Totals(Retry retry) {
    this.retry = retry;
  }

  public long written() {
    return written.sum();
  }

  public long dirty() {
    return dirty.sum();
  }

  /** Throws unless the figures amount to a success. */
  public void checkSuccess(String collection) {
    if (received.sum() != written() + merged.sum() + dirty()) {
      throw new DeliveryException(
          "Some rows for collection " + collection + " are unaccounted for: " + this);
    }
    if (written() == 0 && dirty() > 0) {
      throw new DeliveryException(
          "All "
              + dirty()
              + " rows for collection "
              + collection
              + " were rejected. The first: "
              + firstRejection.get());
    }
  }

  @Override
  public String toString() {
    return "received "
        + received
        + ", written "
        + written
        + ", merged "
        + merged
        + ", dirty "
        + dirty
        + ", retries "
        + retry.count()
        + ", bytes "
        + bytes
        + ", waited on Milvus "
        + waitedMs
        + " ms";
  }
}
