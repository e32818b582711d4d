package com.alibaba.datax.plugin.writer.milvuswriter.delivery;

import static com.alibaba.datax.plugin.writer.milvuswriter.testing.Job.ID;
import static com.alibaba.datax.plugin.writer.milvuswriter.testing.Job.VECTOR;
import static com.alibaba.datax.plugin.writer.milvuswriter.testing.Prepared.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.plugin.writer.milvuswriter.client.WriteCall;
import com.alibaba.datax.plugin.writer.milvuswriter.standin.DirtyRecords;
import com.alibaba.datax.plugin.writer.milvuswriter.standin.RecordQueue;
import com.alibaba.datax.plugin.writer.milvuswriter.testing.Prepared;
import com.alibaba.datax.plugin.writer.milvuswriter.testing.Unchecked;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The delivery guarantees, against a simulated server. */
@Timeout(120)
class DeliveryTest {
  private static final String TEXT = "{name:t,type:VarChar}";
  private static final int SCHEDULES = 600;

  private final SimulatedMilvus calm = new SimulatedMilvus(0, 0);

  private static Delivery run(Prepared job, SimulatedMilvus server, List<Record> records) {
    Delivery delivery = job.delivery(server, server);
    DirtyRecords dirty = new DirtyRecords();
    delivery.write(0, RecordQueue.of(records), dirty);
    delivery.totals.checkSuccess("c");
    assertThat(dirty.records).doesNotHaveDuplicates().hasSize((int) delivery.totals.dirty());
    return delivery;
  }

  private static List<Record> rows(int count, IntPredicate poisoned) {
    return IntStream.range(0, count)
        .mapToObj(i -> record(i, "[1,2]", poisoned.test(i) ? SimulatedMilvus.POISON : "ok"))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"upsert", "insert", "feed"})
  void everyFaultScheduleEndsWithExactlyTheExpectedRowsOrAFailure(String mode) {
    boolean feed = mode.equals("feed");
    Prepared job =
        Prepared.of(
            it ->
                it.with("batchSize:16,retryTimeoutMs:2000,writeMode:" + (feed ? "upsert" : mode))
                    .columns(ID, VECTOR, TEXT, feed ? "{deleteWhen:[true]}" : "{skip:true}"));
    int failures = 0;
    for (int seed = 0; seed < SCHEDULES; seed++) {
      Random random = new Random(seed * 7919L);
      SimulatedMilvus expected = new SimulatedMilvus(0, 0);
      List<Record> records = new ArrayList<>();
      for (int i = 0; i < 80; i++) {
        int key = random.nextInt(25);
        String text = (random.nextInt(15) == 0 ? SimulatedMilvus.POISON : "r") + i;
        String vector = random.nextInt(20) == 0 ? "[1]" : "[1,2]";
        boolean delete = feed && random.nextInt(4) == 0;
        records.add(record(key, vector, text, delete));
        if (delete || (text.startsWith("r") && vector.equals("[1,2]"))) {
          expected.apply(
              delete
                  ? WriteCall.DELETE
                  : mode.equals("insert") ? WriteCall.INSERT : WriteCall.UPSERT,
              String.valueOf(key),
              text);
        }
      }
      SimulatedMilvus server =
          new SimulatedMilvus(
              random.nextLong(), random.nextDouble() * (mode.equals("insert") ? 0.1 : 0.5));
      server.maxBytes = 150 + random.nextInt(400);
      try {
        run(job, server, records);
        assertThat(server.rows)
            .as("seed " + seed)
            .containsExactlyInAnyOrderElementsOf(expected.rows);
      } catch (DeliveryException failed) {
        failures++;
        assertThat(server.rows).as("seed " + seed).doesNotHaveDuplicates();
      }
    }
    assertThat(failures)
        .as("both endings must be common")
        .isBetween(SCHEDULES / 10, SCHEDULES * 9 / 10);
  }

  @Test
  void aRefusalOfEveryRowFailsAfterAFewRequests() {
    assertThatThrownBy(() -> run(Prepared.of(it -> it), calm, rows(5000, i -> true)))
        .hasMessageContaining("refuses every row");
    assertThat(calm.requestRows).hasSizeLessThan(60);
  }

  @Test
  void aRefusalThatStartsInMidLoadFailsAfterAFewRequests() {
    assertThatThrownBy(() -> run(Prepared.of(it -> it), calm, rows(5000, i -> i >= 1024)))
        .hasMessageContaining("refuses every row");
    assertThat(calm.requestRows).hasSizeLessThan(60);
  }

  @Test
  void clustersOfBadRowsCostOnlyThemselves() {
    run(Prepared.of(it -> it), calm, rows(2100, i -> i < 700 || (i > 1900 && i < 2090)));
    assertThat(calm.rows).hasSize(2100 - 700 - 189);
  }

  @Test
  void batchesCloseBeforeTheRowThatWouldOverflowThem() {
    run(
        Prepared.of(it -> it.with("batchByteSize:1000").columns(ID, VECTOR, TEXT)),
        calm,
        IntStream.range(0, 10)
            .mapToObj(i -> record(i, "[1,2]", "x".repeat(i == 7 ? 5000 : 300)))
            .toList());
    assertThat(calm.requestRows).containsExactly(3, 3, 1, 1, 2);
  }

  @Test
  void aSizeThatWasRefusedIsNotSentAgain() {
    calm.maxBytes = 10_000;
    run(Prepared.of(it -> it), calm, rows(10_240, i -> false));
    assertThat(calm.requestBytes).filteredOn(bytes -> bytes > calm.maxBytes).hasSize(1);
    assertThat(calm.rows).hasSize(10_240);
  }

  @Test
  void aPlaceholderKeyKeepsFullBatches() {
    Prepared job =
        Prepared.of(
            it -> it.columns("{name:id,type:Int64,primaryKey:true,autoId:true}", VECTOR, TEXT));
    run(job, calm, IntStream.range(0, 2048).mapToObj(i -> record(0, "[1,2]", "r" + i)).toList());
    assertThat(calm.requestRows).containsExactly(1024, 1024);
    assertThat(calm.rows).hasSize(2048).contains("0=r0");
  }

  @Test
  void leasesNeverExceedTheBudget() throws Exception {
    MemoryBudget budget = new MemoryBudget(100);
    budget.join();
    long first = budget.lease();
    budget.join();
    CompletableFuture<Long> second =
        CompletableFuture.supplyAsync(() -> Unchecked.get(budget::lease));
    Unchecked.sleep(50);
    assertThat(second).isNotDone();
    budget.release(first);
    assertThat(List.of(first, budget.lease(), second.get())).containsExactly(100L, 50L, 50L);
  }
}
