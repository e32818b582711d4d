package com.alibaba.datax.plugin.writer.milvuswriter.config;

/** What a row does to the collection. */
public enum WriteMode {
  UPSERT,
  INSERT,
  UPDATE,
  DELETE;

  /** Whether the mode is meaningless without rows that are already there. */
  public boolean needsExistingRows() {
    return this == UPDATE || this == DELETE;
  }

  @Override
  public String toString() {
    return Names.camelCase(this);
  }
}
