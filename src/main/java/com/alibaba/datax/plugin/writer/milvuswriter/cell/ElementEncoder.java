package com.alibaba.datax.plugin.writer.milvuswriter.cell;

/** The encoder of a type that an Array can hold. */
abstract class ElementEncoder extends ValueEncoder {
  ElementEncoder(Field field, Workspace work) {
    super(field, work);
  }

  /** Encodes the next element of the workspace's open list. */
  abstract void encodeElement(WireBuffer out) throws DirtyCell;
}
