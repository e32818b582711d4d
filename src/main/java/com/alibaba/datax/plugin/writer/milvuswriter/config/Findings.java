package com.alibaba.datax.plugin.writer.milvuswriter.config;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gathers errors and warnings, so that a user sees every mistake in one run. */
public final class Findings {
  private final Set<String> errors = new LinkedHashSet<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  public void error(String message) {
    errors.add(message);
  }

  public void warn(String message) {
    warnings.add(message);
  }

  public boolean hasErrors() {
    return !errors.isEmpty();
  }

  public List<String> warnings() {
    return new ArrayList<>(warnings);
  }

  /** The heading, then one line for each error and warning. A warning often explains an error. */
  public String report(String heading) {
    StringBuilder report = new StringBuilder(heading);
    errors.forEach(error -> report.append("\n  - ").append(error));
    warnings.forEach(warning -> report.append("\n  - (warning) ").append(warning));
    return report.toString();
  }
}
