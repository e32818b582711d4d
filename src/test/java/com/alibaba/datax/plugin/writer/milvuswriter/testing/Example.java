package com.alibaba.datax.plugin.writer.milvuswriter.testing;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.text.StrSubstitutor;

/** The job files under doc/examples. */
public final class Example {
  public static final Path FOLDER = Path.of("doc/examples").toAbsolutePath();

  private Example() {}

  /** Fills the variables that a user passes to {@code datax.py -p}. */
  public static Job job(String name, String endpoint, Map<String, String> variables) {
    Map<String, String> all = new HashMap<>(variables);
    all.putAll(
        Map.of(
            "endpoint",
            endpoint,
            "examples",
            FOLDER.toString(),
            "work",
            Scratch.folder("work").toString()));
    return Job.from(StrSubstitutor.replace(Scratch.read(FOLDER.resolve(name + ".json")), all));
  }
}
