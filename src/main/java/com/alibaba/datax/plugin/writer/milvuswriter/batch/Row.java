package com.alibaba.datax.plugin.writer.milvuswriter.batch;

import com.alibaba.datax.common.element.Record;

/** A record on its way, kept until it is written because a dirty report needs it. */
public final class Row {
  /** A cell's objects, apart from its text. */
  private static final int CELL_OVERHEAD_BYTES = 96;

  public final Record record;

  /** The record's place in its task's input, from 1. */
  public final long number;

  private final long recordBytes;

  /** These two are known once the row is encoded. */
  boolean isDelete;

  int wireBytes;

  public Row(Record record, long number) {
    this.record = record;
    this.number = number;
    // DataX counts a character as one byte, and Java 8 stores it in two.
    recordBytes = 2L * record.getByteSize() + CELL_OVERHEAD_BYTES * (record.getColumnNumber() + 1L);
  }

  /** An estimate of all that the row keeps from the garbage collector, spare buffer included. */
  public long heapBytes() {
    return recordBytes + 2L * wireBytes;
  }
}
