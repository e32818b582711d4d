package com.alibaba.datax.common.element;

/** Raw bytes. */
public class BytesColumn extends Column {
  public BytesColumn(byte[] bytes) {
    super(bytes, Type.BYTES, bytes == null ? 0 : bytes.length);
  }
}
