package com.alibaba.datax.plugin.writer.milvuswriter.client;

/** Carries one write request to Milvus, once. */
public interface Transport {
  /**
   * Returns how many rows the reply acknowledges.
   *
   * @throws MilvusFault for any failure
   */
  long write(WriteCall call, Payload request);
}
