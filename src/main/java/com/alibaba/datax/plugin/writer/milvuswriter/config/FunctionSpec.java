package com.alibaba.datax.plugin.writer.milvuswriter.config;

import com.google.common.collect.ImmutableList;
import io.milvus.grpc.FunctionType;
import java.util.List;
import java.util.Map;

/** A function that the server runs to fill one field from others. */
public final class FunctionSpec {
  static final ImmutableList<String> KEYS =
      ImmutableList.of("type", "input", "output", "params", "name");

  public final FunctionType type;
  public final List<String> inputs;
  public final String output;
  public final String name;

  /** May hold a provider's credential, so it is never logged. */
  public final Map<String, String> params;

  FunctionSpec(Section function) {
    function.requiredText("type");
    type =
        function.choice(
            "type",
            ImmutableList.of(FunctionType.BM25, FunctionType.TextEmbedding),
            FunctionType.BM25);
    inputs =
        function.list("input").stream()
            .map(input -> String.valueOf(input).trim())
            .collect(ImmutableList.toImmutableList());
    if (inputs.isEmpty()) {
      function.error("input", "is required");
    }
    output = function.requiredText("output");
    name = function.has("name") ? function.text("name") : output + "_function";
    params = function.parameters("params");
  }
}
