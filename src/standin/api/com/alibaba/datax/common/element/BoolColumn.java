package com.alibaba.datax.common.element;

/** True or false. */
public class BoolColumn extends Column {
  public BoolColumn(Boolean value) {
    super(value, Type.BOOL, 1);
  }
}
