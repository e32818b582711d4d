package com.alibaba.datax.plugin.writer.milvuswriter.cell;

/** VarChar, whose text is stored unchanged: it is never trimmed and never means null. */
final class VarCharEncoder extends ElementEncoder {
  VarCharEncoder(Field field, Workspace work) {
    super(field, work);
  }

  @Override
  boolean encodeLoaded(WireBuffer out) throws DirtyCell {
    encodeText(out);
    return true;
  }

  @Override
  void encodeText(WireBuffer out) throws DirtyCell {
    out.putText(work.text, field.maxLength);
  }

  @Override
  void encodeElement(WireBuffer out) throws DirtyCell {
    out.putText(work.elements.next(false), field.maxLength);
  }
}
