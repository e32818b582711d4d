package com.alibaba.datax.plugin.writer.milvuswriter.client;

/** The calls that change rows. */
public enum WriteCall {
  INSERT,
  UPSERT,
  DELETE
}
