package com.alibaba.datax.plugin.writer.milvuswriter.delivery;

import static java.util.Objects.requireNonNull;

import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.common.plugin.RecordReceiver;
import com.alibaba.datax.plugin.writer.milvuswriter.batch.Batch;
import com.alibaba.datax.plugin.writer.milvuswriter.batch.DirtyRow;
import com.alibaba.datax.plugin.writer.milvuswriter.batch.RowEncoder;
import com.alibaba.datax.plugin.writer.milvuswriter.schema.RowLayout;
import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One task's loop: fills a batch while the one before it is on its way. */
final class TaskWriter implements AutoCloseable {
  /** This many records of the wrong length, and none of the right one, show a wrong job. */
  private static final int MISMATCH_LIMIT = 100;

  private static final long STOP_WAIT_SECONDS = 5;

  private final Delivery delivery;
  private final Rejects rejects;
  private final RowEncoder encoder;
  private final Sender sender;
  private final ExecutorService senderThread;
  private Batch filling;
  private Batch sending;
  private @Nullable Future<?> inFlight;
  private long leasedBytes;
  private long received;
  private boolean sawRightLength;

  TaskWriter(Delivery delivery, Rejects rejects) {
    this.delivery = delivery;
    this.rejects = rejects;
    encoder = new RowEncoder(delivery.layout, delivery.job.writeMode);
    sender = new Sender(delivery, rejects);
    filling = encoder.newBatch();
    sending = encoder.newBatch();
    senderThread =
        Executors.newSingleThreadExecutor(
            new ThreadFactoryBuilder()
                .setNameFormat("milvuswriter-sender-" + rejects.task)
                .setDaemon(true)
                .build());
    delivery.budget.join();
  }

  void writeAll(RecordReceiver records) throws InterruptedException {
    for (Record record = records.getFromReader();
        record != null;
        record = records.getFromReader()) {
      received++;
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (inFlight != null && inFlight.isDone()) {
        awaitInFlight();
      }
      if (leasedBytes == 0 || leasedBytes > delivery.budget.share()) {
        renewLease();
      }
      if (hasRightLength(record)) {
        add(record);
      }
    }
    flush();
    awaitInFlight();
  }

  private boolean hasRightLength(Record record) {
    RowLayout layout = delivery.layout;
    int cells = record.getColumnNumber();
    boolean lacksOnlyAutoId = layout.endsWithAutoId && cells == layout.cellCount - 1;
    if (cells == layout.cellCount || (lacksOnlyAutoId && !layout.sendsKey)) {
      sawRightLength = true;
      return true;
    }
    String reason =
        "the record has "
            + cells
            + " cells, but column takes "
            + layout.cellCount
            + (lacksOnlyAutoId
                ? ". With no cell for the autoId key there is no key to upsert by; set writeMode to"
                    + " insert"
                : "");
    rejects.add(record, received, "", reason);
    if (!sawRightLength && received >= MISMATCH_LIMIT && delivery.totals.written() == 0) {
      throw new DeliveryException(
          "None of the first "
              + received
              + " records fits collection "
              + delivery.collection
              + ": "
              + reason);
    }
    return false;
  }

  private void add(Record record) throws InterruptedException {
    try {
      encoder.add(record, received, filling);
    } catch (DirtyRow dirty) {
      rejects.add(record, received, dirty.field, dirty.reason);
      return;
    }
    if (filling.wireBytes() > delivery.job.batchByteSize && filling.size() > 1) {
      // A row's size is known only once it is encoded, so the one too many is encoded twice.
      filling.removeLastRow();
      flush();
      add(record);
    } else if (filling.size() >= delivery.job.batchSize || filling.heapBytes() >= leasedBytes / 2) {
      flush();
    }
  }

  private void flush() throws InterruptedException {
    if (filling.size() == 0) {
      return;
    }
    awaitInFlight();
    Batch full = filling;
    filling = sending;
    sending = full;
    inFlight =
        senderThread.submit(
            () -> {
              sender.deliver(full);
              full.clear();
            });
  }

  private void awaitInFlight() throws InterruptedException {
    if (inFlight == null) {
      return;
    }
    try {
      inFlight.get();
      inFlight = null;
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
  }

  private void renewLease() throws InterruptedException {
    flush();
    awaitInFlight();
    filling = encoder.newBatch();
    sending = encoder.newBatch();
    delivery.budget.release(leasedBytes);
    leasedBytes = 0;
    leasedBytes = delivery.budget.lease();
  }

  @Override
  public void close() {
    senderThread.shutdownNow();
    if (!Uninterruptibles.awaitTerminationUninterruptibly(
        senderThread, STOP_WAIT_SECONDS, TimeUnit.SECONDS)) {
      LoggerFactory.getLogger(TaskWriter.class)
          .warn("The sender of task {} has not stopped yet", rejects.task);
    }
    delivery.totals.received.add(received);
    delivery.budget.leave();
    delivery.budget.release(leasedBytes);
  }
}
