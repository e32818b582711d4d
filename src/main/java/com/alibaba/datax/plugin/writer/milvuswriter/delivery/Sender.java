package com.alibaba.datax.plugin.writer.milvuswriter.delivery;

import static java.util.stream.Collectors.joining;

import com.alibaba.datax.plugin.writer.milvuswriter.batch.Batch;
import com.alibaba.datax.plugin.writer.milvuswriter.client.MilvusFault;
import com.alibaba.datax.plugin.writer.milvuswriter.client.Payload;
import com.alibaba.datax.plugin.writer.milvuswriter.client.Verdict;
import com.alibaba.datax.plugin.writer.milvuswriter.client.WriteCall;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Delivers one task's batches, one request at a time: retries, splits, and accounts for each row.
 */
final class Sender {
  private static final int LISTED_RANGES = 20;

  private final Delivery delivery;
  private final Rejects rejects;
  private final RefusalWatch watch = new RefusalWatch();

  /** Requests of this size are halved unsent, since a slightly larger one was refused. */
  private long tooLargeBytes = Long.MAX_VALUE;

  Sender(Delivery delivery, Rejects rejects) {
    this.delivery = delivery;
    this.rejects = rejects;
  }

  void deliver(Batch batch) {
    WritePlan plan = delivery.plan(batch);
    while (!plan.requests.isEmpty()) {
      deliver(batch, plan, plan.requests.pop());
    }
  }

  private void deliver(Batch batch, WritePlan plan, int[] allRows) {
    Deque<int[]> pending = new ArrayDeque<>();
    pending.push(allRows);
    watch.startRequest();
    while (!pending.isEmpty()) {
      int[] rows = pending.pop();
      WriteCall call = delivery.requests.callFor(batch, rows);
      Payload request = delivery.requests.build(call, batch, rows);
      if (rows.length > 1 && request.size() >= tooLargeBytes) {
        halve(rows, pending);
        continue;
      }
      MilvusFault refusal = send(call, request, batch, rows);
      if (refusal == null) {
        if (call == WriteCall.UPSERT && delivery.layout.upsertMisplaces) {
          moveToTheirPartitions(batch, rows);
        }
        delivery.totals.written.add(rows.length);
        delivery.totals.merged.add(plan.mergedInto(rows));
        delivery.totals.bytes.add(request.size());
        watch.noteAccepted();
      } else if (rows.length == 1) {
        reject(batch, plan, rows[0], refusal, pending);

      } else {
        if (refusal.verdict == Verdict.TOO_LARGE) {
          tooLargeBytes = request.size() * 3L / 4;
        }
        halve(rows, pending);
      }
    }
  }

  /** The upsert came first to prove that the server takes the rows, before any is deleted. */
  private void moveToTheirPartitions(Batch batch, int[] rows) {
    for (WriteCall call : ImmutableList.of(WriteCall.DELETE, WriteCall.INSERT)) {
      MilvusFault refusal = send(call, delivery.requests.build(call, batch, rows), batch, rows);
      if (refusal != null) {
        throw failure(refusal.reason() + ". " + describeDoubt(batch, rows));
      }
    }
  }

  private static void halve(int[] rows, Deque<int[]> pending) {
    pending.push(Arrays.copyOfRange(rows, rows.length / 2, rows.length));
    pending.push(Arrays.copyOf(rows, rows.length / 2));
  }

  private void reject(
      Batch batch, WritePlan plan, int row, MilvusFault refusal, Deque<int[]> pending) {
    rejects.add(batch.row(row), "", "Milvus refused the row: " + refusal.reason());
    plan.reinstateBehind(row);
    if (watch.isHopelessAfterRefusal(pending, delivery.totals.written() > 0)) {
      throw new DeliveryException(
          "Milvus refuses every row for collection "
              + delivery.collection
              + ": "
              + refusal.reason());
    }
  }

  /** Returns null once every row is acknowledged, or a refusal that smaller requests may avoid. */
  private @Nullable MilvusFault send(WriteCall call, Payload request, Batch batch, int[] rows) {
    boolean repeatable =
        call == WriteCall.DELETE || (call == WriteCall.UPSERT && !delivery.layout.autoId);
    long start = delivery.clock.millis();
    try {
      delivery.retry.run(
          fault -> fault.verdict == Verdict.BUSY || (repeatable && fault.verdict.isInDoubt()),
          () -> write(call, request, rows.length));
      return null;
    } catch (MilvusFault fault) {
      if (fault.verdict == Verdict.BAD_DATA || fault.verdict == Verdict.TOO_LARGE) {
        return fault;
      }
      String doubt =
          repeatable
              ? "Running the job again is safe."
              : "They were not sent again, since that could double them.";
      boolean inDoubt = fault.verdict.isInDoubt() || delivery.layout.upsertMisplaces;
      throw failure(
          fault.reason() + (inDoubt ? ". " + describeDoubt(batch, rows) + " " + doubt : ""));
    } finally {
      delivery.totals.waitedMs.add(delivery.clock.millis() - start);
    }
  }

  private DeliveryException failure(String reason) {
    return new DeliveryException(
        "Cannot write to collection "
            + delivery.collection
            + " at "
            + delivery.job.connection.endpoint
            + ": "
            + reason);
  }

  private long write(WriteCall call, Payload request, int rows) {
    long acknowledged = delivery.transport.write(call, request);
    // Some servers count only the deleted rows that existed.
    if (acknowledged < rows && call != WriteCall.DELETE) {
      throw new MilvusFault(
          Verdict.UNEXPLAINED, "Milvus acknowledged " + acknowledged + " of " + rows + " rows");
    }
    return acknowledged;
  }

  private String describeDoubt(Batch batch, int[] rows) {
    RangeSet<Long> numbers = TreeRangeSet.create();
    Arrays.stream(rows)
        .mapToLong(row -> batch.row(row).number)
        .forEach(number -> numbers.add(Range.closedOpen(number, number + 1)));
    String ranges =
        numbers.asRanges().size() > LISTED_RANGES
            ? "among " + format(numbers.span())
            : numbers.asRanges().stream().map(Sender::format).collect(joining(", "));
    boolean hasKeys = !delivery.layout.autoId;
    return rows.length
        + " rows are in doubt, and may or may not be stored: records "
        + ranges
        + " of task "
        + rejects.task
        + (hasKeys
            ? ", from key " + batch.key(rows[0]) + " to key " + batch.key(rows[rows.length - 1])
            : "")
        + ".";
  }

  private static String format(Range<Long> range) {
    return range.lowerEndpoint() + "-" + (range.upperEndpoint() - 1);
  }
}
