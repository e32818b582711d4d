package com.alibaba.datax.common.element;

import java.util.Map;

/** One row of cells. */
public interface Record {
  void addColumn(Column column);

  void setColumn(int index, Column column);

  Column getColumn(int index);

  int getColumnNumber();

  int getByteSize();

  int getMemorySize();

  void setMeta(Map<String, String> meta);

  Map<String, String> getMeta();
}
