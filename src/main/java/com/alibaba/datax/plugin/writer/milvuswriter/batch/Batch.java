package com.alibaba.datax.plugin.writer.milvuswriter.batch;

import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.plugin.writer.milvuswriter.cell.Field;
import com.alibaba.datax.plugin.writer.milvuswriter.cell.WireBuffer;
import com.alibaba.datax.plugin.writer.milvuswriter.cell.WireValues;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;

/** Rows in column buffers, with the records they came from. One thread uses it at a time. */
public final class Batch {
  /** A cell's objects, apart from its text. */
  private static final int CELL_OVERHEAD_BYTES = 96;

  private static final int KEPT_SLACK_BYTES = 4096;

  /** The key comes first, if it is sent. */
  final ColumnBuffer[] columns;

  private final List<Record> records = new ArrayList<>();
  private final BitSet deletes = new BitSet();
  private long[] numbers = new long[16];
  private long recordBytes;
  private long wireBytes;
  private long bufferBytes;

  Batch(List<Field> fields) {
    columns = fields.stream().map(ColumnBuffer::new).toArray(ColumnBuffer[]::new);
  }

  public int size() {
    return records.size();
  }

  public long wireBytes() {
    return wireBytes;
  }

  /** An estimate of all that the batch keeps from the garbage collector. */
  public long heapBytes() {
    return recordBytes + bufferBytes;
  }

  public Record record(int row) {
    return records.get(row);
  }

  /** The row's place in its task's input, from 1. */
  public long number(int row) {
    return numbers[row];
  }

  public boolean isDelete(int row) {
    return deletes.get(row);
  }

  /** Fit for a hash map while the batch is unchanged. */
  public ByteBuffer keyBytes(int row) {
    return columns[0].bytesOf(row);
  }

  /** A Long or a String. */
  public Object key(int row) {
    return columns[0].valueOf(row);
  }

  /** Makes a row of the values that each column has just been given. */
  void commitRow(Record record, long number, boolean delete) {
    int row = records.size();
    for (ColumnBuffer column : columns) {
      column.endRow(row);
    }
    if (row == numbers.length) {
      numbers = Arrays.copyOf(numbers, 2 * row);
    }
    numbers[row] = number;
    deletes.set(row, delete);
    records.add(record);
    recordBytes += heapBytesOf(record);
    measure();
  }

  /** Cuts off the values of a row that could not be finished. */
  void abandonRow() {
    for (ColumnBuffer column : columns) {
      column.keepRows(records.size());
    }
    measure();
  }

  public void removeLastRow() {
    recordBytes -= heapBytesOf(records.remove(records.size() - 1));
    abandonRow();
  }

  /** Empties the batch, and keeps the buffers that it made good use of. */
  public void clear() {
    for (int i = 0; i < columns.length; i++) {
      WireBuffer values = columns[i].values;
      if (values.array().length > 3L * values.size() + KEPT_SLACK_BYTES) {
        columns[i] = new ColumnBuffer(columns[i].field);
      }
    }
    records.clear();
    recordBytes = 0;
    abandonRow();
  }

  /** Gives each row the key that the function returns for its present one. */
  public void replaceKeys(UnaryOperator<Object> replacement) {
    ColumnBuffer keys = new ColumnBuffer(columns[0].field);
    for (int row = 0; row < size(); row++) {
      WireValues.encodeKey(replacement.apply(key(row)), keys.values);
      keys.endRow(row);
    }
    columns[0] = keys;
  }

  private void measure() {
    long wire = 0;
    long buffers = 0;
    for (ColumnBuffer column : columns) {
      wire += column.values.size();
      buffers += column.heapBytes();
    }
    wireBytes = wire;
    bufferBytes = buffers;
  }

  /** DataX counts a character as one byte, and Java 8 stores it in two. */
  private static long heapBytesOf(Record record) {
    return 2L * record.getByteSize() + CELL_OVERHEAD_BYTES * (record.getColumnNumber() + 1L);
  }
}
