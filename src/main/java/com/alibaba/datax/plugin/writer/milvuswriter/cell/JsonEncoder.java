package com.alibaba.datax.plugin.writer.milvuswriter.cell;

/** JSON. Valid JSON passes through byte for byte. */
final class JsonEncoder extends ValueEncoder {
  /** A Python literal shrinks when its numpy wrappers go, but not by more than this. */
  private static final int MAX_CHARS = 16 * JsonSyntax.MAX_BYTES;

  JsonEncoder(Field field, Workspace work) {
    super(field, work);
  }

  @Override
  void encodeText(WireBuffer out) throws DirtyCell {
    if (work.text.length() <= MAX_CHARS && !work.json.isValid()) {
      work.text.load(new PythonLiteral(work.text, work.elements.element).toJson());
    }
    out.putText(work.text, JsonSyntax.MAX_BYTES);
  }
}
