package com.alibaba.datax.plugin.writer.milvuswriter.cell;

/** The parsers and scratch text that all encoders of one thread share. */
public final class Workspace {
  final CellText text = new CellText();
  final ListScanner list = new ListScanner(text);
  final Decimal number = list.number;
  final TextElements elements = new TextElements(list);
  final JsonSyntax json = new JsonSyntax(text);
}
