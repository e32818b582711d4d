package com.alibaba.datax.plugin.writer.milvuswriter.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.datax.plugin.writer.milvuswriter.client.Clock;
import com.alibaba.datax.plugin.writer.milvuswriter.client.MilvusFault;
import com.alibaba.datax.plugin.writer.milvuswriter.client.Payload;
import com.alibaba.datax.plugin.writer.milvuswriter.client.Transport;
import com.alibaba.datax.plugin.writer.milvuswriter.client.Verdict;
import com.alibaba.datax.plugin.writer.milvuswriter.client.WriteCall;
import com.alibaba.datax.plugin.writer.milvuswriter.testing.Prepared;
import com.alibaba.datax.plugin.writer.milvuswriter.testing.Unchecked;
import com.google.common.base.Splitter;
import io.milvus.grpc.DeleteRequest;
import io.milvus.grpc.UpsertRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.commons.lang3.StringUtils;

/** A table behind a link that fails on a random schedule, with a clock that never waits. */
final class SimulatedMilvus implements Transport, Clock {
  static final String POISON = "poison";

  /** Every stored row as {@code key=text}; an insert can store a key twice. */
  final List<String> rows = new ArrayList<>();

  final List<Integer> requestRows = new ArrayList<>();
  final List<Integer> requestBytes = new ArrayList<>();
  int maxBytes = Integer.MAX_VALUE;
  private final Random random;
  private final double faultRate;
  private long now;

  SimulatedMilvus(long seed, double faultRate) {
    random = new Random(seed);
    this.faultRate = faultRate;
  }

  @Override
  public long write(WriteCall call, Payload payload) {
    List<String[]> changes = parse(call, Prepared.bytesOf(payload));
    requestRows.add(changes.size());
    requestBytes.add(payload.size());
    int fault = random.nextDouble() < faultRate ? random.nextInt(40) : -1;
    if (fault == 0) {
      throw new MilvusFault(Verdict.FATAL, "collection not found");
    }
    if (fault > 0 && fault < 20) {
      throw new MilvusFault(fault < 15 ? Verdict.BUSY : Verdict.LOST, "before any write");
    }
    if (payload.size() > maxBytes) {
      throw new MilvusFault(Verdict.TOO_LARGE, "too large");
    }
    if (changes.stream().anyMatch(row -> row[1].startsWith(POISON))) {
      throw new MilvusFault(Verdict.BAD_DATA, "poisoned");
    }
    if (call == WriteCall.UPSERT) {
      assertThat(changes).extracting(row -> row[0]).doesNotHaveDuplicates();
    }
    // Shards are written apart, so a failing request may land in part.
    boolean partial = fault >= 30;
    List<String[]> applied =
        changes.stream().filter(row -> !partial || random.nextBoolean()).toList();
    applied.forEach(row -> apply(call, row[0], row[1]));
    if (fault >= 20 && (fault < 35 || call == WriteCall.DELETE)) {
      throw new MilvusFault(fault % 2 == 0 ? Verdict.LOST : Verdict.UNEXPLAINED, "after writing");
    }
    return applied.size();
  }

  void apply(WriteCall call, String key, String text) {
    if (call != WriteCall.INSERT) {
      rows.removeIf(row -> row.startsWith(key + "="));
    }
    if (call != WriteCall.DELETE) {
      rows.add(key + "=" + text);
    }
  }

  /** Each row as its key and its text. */
  private static List<String[]> parse(WriteCall call, byte[] request) {
    List<String[]> changes = new ArrayList<>();
    if (call == WriteCall.DELETE) {
      String keys =
          StringUtils.substringBetween(
              Unchecked.get(() -> DeleteRequest.parseFrom(request)).getExpr(), "[", "]");
      Splitter.on(',').split(keys).forEach(key -> changes.add(new String[] {key, ""}));
      return changes;
    }
    UpsertRequest write = Unchecked.get(() -> UpsertRequest.parseFrom(request));
    List<String> texts =
        write
            .getFieldsData(write.getFieldsDataCount() - 1)
            .getScalars()
            .getStringData()
            .getDataList();
    assertThat(texts).hasSize(write.getNumRows());
    for (int row = 0; row < texts.size(); row++) {
      changes.add(
          new String[] {
            String.valueOf(write.getFieldsData(0).getScalars().getLongData().getData(row)),
            texts.get(row)
          });
    }
    return changes;
  }

  @Override
  public long millis() {
    return now;
  }

  @Override
  public void sleep(long millis) {
    now += millis;
  }
}
