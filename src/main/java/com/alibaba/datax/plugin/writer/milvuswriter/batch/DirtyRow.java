package com.alibaba.datax.plugin.writer.milvuswriter.batch;

/** A record cannot become a row. It carries no stack trace: bad rows are routine. */
public final class DirtyRow extends Exception {
  private static final long serialVersionUID = 1L;

  public final String field;
  public final String reason;

  DirtyRow(String field, String reason) {
    super(reason, null, false, false);
    this.field = field;
    this.reason = reason;
  }
}
