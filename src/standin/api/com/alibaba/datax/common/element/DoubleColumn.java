package com.alibaba.datax.common.element;

/** A decimal number, held as its text. */
public class DoubleColumn extends Column {
  public DoubleColumn(String text) {
    super(text, Type.DOUBLE, text == null ? 0 : text.length());
  }
}
