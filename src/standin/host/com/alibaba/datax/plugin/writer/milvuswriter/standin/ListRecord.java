package com.alibaba.datax.plugin.writer.milvuswriter.standin;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.Record;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A record that is a plain list of cells. */
public final class ListRecord implements Record {
  private final List<Column> cells = new ArrayList<>();
  private Map<String, String> meta;

  public static Record of(Column... cells) {
    Record record = new ListRecord();
    Arrays.stream(cells).forEach(record::addColumn);
    return record;
  }

  @Override
  public void addColumn(Column cell) {
    cells.add(cell);
  }

  @Override
  public void setColumn(int index, Column cell) {
    cells.set(index, cell);
  }

  @Override
  public Column getColumn(int index) {
    return index < cells.size() ? cells.get(index) : null;
  }

  @Override
  public int getColumnNumber() {
    return cells.size();
  }

  @Override
  public int getByteSize() {
    return cells.stream().mapToInt(Column::getByteSize).sum();
  }

  @Override
  public int getMemorySize() {
    return getByteSize();
  }

  @Override
  public void setMeta(Map<String, String> meta) {
    this.meta = meta;
  }

  @Override
  public Map<String, String> getMeta() {
    return meta;
  }
}
