package com.alibaba.datax.plugin.writer.milvuswriter.config;

import com.google.common.collect.ImmutableList;
import java.util.Locale;
import java.util.Map;

/** An index on one field. An empty type or metric leaves that choice open. */
public final class IndexSpec {
  static final ImmutableList<String> KEYS = ImmutableList.of("type", "metric", "params");

  public final String type;
  public final String metric;
  public final Map<String, String> params;

  public IndexSpec(String type, String metric, Map<String, String> params) {
    this.type = type;
    this.metric = metric;
    this.params = params;
  }

  static IndexSpec read(Section index) {
    String type = index.text("type").toUpperCase(Locale.ROOT);
    return new IndexSpec(
        // The one index type that old servers know only in mixed case.
        type.equals("TRIE") ? "Trie" : type,
        index.text("metric").toUpperCase(Locale.ROOT),
        index.parameters("params"));
  }

  @Override
  public String toString() {
    return (type.isEmpty() ? "the default index" : type)
        + (metric.isEmpty() ? "" : " with metric " + metric)
        + (params.isEmpty() ? "" : " " + params);
  }
}
