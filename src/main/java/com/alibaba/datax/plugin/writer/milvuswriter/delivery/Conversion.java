package com.alibaba.datax.plugin.writer.milvuswriter.delivery;

import com.alibaba.datax.plugin.writer.milvuswriter.batch.Batch;
import com.alibaba.datax.plugin.writer.milvuswriter.batch.DirtyRow;
import com.alibaba.datax.plugin.writer.milvuswriter.batch.Row;
import com.alibaba.datax.plugin.writer.milvuswriter.batch.RowEncoder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/**
 * Converts one task's rows in small chunks, on spare cores as well, and hands them on in order.
 * Only the task's thread calls it.
 */
final class Conversion implements AutoCloseable {
  /** Large enough to be worth a thread's waking, and small enough to cut a batch in several. */
  private static final int CHUNK_ROWS = 128;

  private static final long CHUNK_HEAP_BYTES = 2 << 20;
  private static final int THREADS = Math.min(Runtime.getRuntime().availableProcessors(), 4);

  /** Each thread's chunk, one that waits, and one that gathers. */
  private static final int CHUNKS = THREADS + 2;

  /** Takes converted rows. The batch is reused once it returns. */
  interface Receiver {
    void accept(Batch rows) throws InterruptedException;
  }

  private final class Chunk {
    final RowEncoder encoder = new RowEncoder(delivery.layout, delivery.job.writeMode);
    final Batch converted = new Batch(delivery.layout);
    final List<Row> rows = new ArrayList<>();
    final Map<Row, DirtyRow> dirty = new LinkedHashMap<>();
    long heapBytes;

    Chunk convert() {
      for (Row row : rows) {
        try {
          encoder.add(row, converted);
        } catch (DirtyRow e) {
          dirty.put(row, e);
        }
      }
      return this;
    }
  }

  private final Delivery delivery;
  private final Rejects rejects;
  private final Receiver receiver;
  private final Workers workers;
  private final Deque<Future<Chunk>> converting = new ArrayDeque<>();
  private final Deque<Chunk> idle = new ArrayDeque<>();
  private int pendingRows;

  Conversion(Delivery delivery, Rejects rejects, Receiver receiver) {
    this.delivery = delivery;
    this.rejects = rejects;
    this.receiver = receiver;
    workers = new Workers("converter-" + rejects.task, THREADS);
  }

  /** Rows that were added and are not yet handed on. */
  int pendingRows() {
    return pendingRows;
  }

  /** Keeps the records of all chunks within about {@code maxHeapBytes}. */
  void add(Row row, long maxHeapBytes) throws InterruptedException {
    if (idle.isEmpty()) {
      idle.add(
          converting.size() < CHUNKS ? new Chunk() : handOn(Workers.await(converting.remove())));
    }
    Chunk gathering = idle.element();
    gathering.rows.add(row);
    gathering.heapBytes += row.heapBytes();
    pendingRows++;
    if (gathering.rows.size() >= CHUNK_ROWS
        || gathering.heapBytes >= Math.min(CHUNK_HEAP_BYTES, maxHeapBytes / CHUNKS)) {
      converting.add(workers.submit(idle.remove()::convert));
    }
  }

  /** Hands on every row. This thread converts the last few itself, rather than only wait. */
  void drain() throws InterruptedException {
    if (!idle.isEmpty()) {
      converting.add(CompletableFuture.completedFuture(idle.remove().convert()));
    }
    while (!converting.isEmpty()) {
      idle.add(handOn(Workers.await(converting.remove())));
    }
  }

  private Chunk handOn(Chunk chunk) throws InterruptedException {
    chunk.dirty.forEach((row, dirty) -> rejects.add(row, dirty.field, dirty.reason));
    receiver.accept(chunk.converted);
    pendingRows -= chunk.rows.size();
    chunk.converted.clear();
    chunk.rows.clear();
    chunk.dirty.clear();
    chunk.heapBytes = 0;
    return chunk;
  }

  @Override
  public void close() {
    workers.close();
  }
}
