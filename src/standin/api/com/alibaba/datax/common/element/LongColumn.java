package com.alibaba.datax.common.element;

import java.math.BigInteger;

/** A whole number of any size. */
public class LongColumn extends Column {
  public LongColumn(BigInteger number) {
    super(number, Type.LONG, Long.BYTES);
  }
}
