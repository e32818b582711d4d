package com.alibaba.datax.plugin.writer.milvuswriter.client;

import java.io.IOException;
import java.io.OutputStream;

/** A serialized request, which may lie in many pieces. */
public interface Payload {
  int size();

  void writeTo(OutputStream out) throws IOException;
}
