package com.alibaba.datax.common.element;

import java.util.Objects;

/** One cell. Declares only what this project calls. */
public abstract class Column {
  /** What kind of value the reader produced. */
  public enum Type {
    BAD,
    NULL,
    INT,
    LONG,
    DOUBLE,
    STRING,
    BOOL,
    DATE,
    BYTES
  }

  private final Object value;
  private final Type kind;
  private final int size;

  public Column(Object value, Type kind, int size) {
    this.value = value;
    this.kind = kind;
    this.size = size;
  }

  public Object getRawData() {
    return value;
  }

  public Type getType() {
    return kind;
  }

  public int getByteSize() {
    return size;
  }

  public String asString() {
    return Objects.toString(value, null);
  }
}
