package com.alibaba.datax.plugin.writer.milvuswriter.config;

import com.google.common.base.CaseFormat;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** Compares names the way people mistype them. */
public final class Names {
  private Names() {}

  /** Letter case and underscores carry no meaning in option names and enum values. */
  static String fold(String name) {
    return name.trim().replace("_", "").toLowerCase(Locale.ROOT);
  }

  /** The constant's name as a job file spells it: {@code CREATE_IF} gives {@code createIf}. */
  static String camelCase(Enum<?> constant) {
    return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, constant.name());
  }

  static int edits(String one, String other) {
    return StringUtils.getLevenshteinDistance(fold(one), fold(other));
  }

  /** The candidate that takes the fewest edits to reach. There must be at least one. */
  public static String nearest(String name, Collection<String> candidates) {
    return Collections.min(candidates, Comparator.comparingInt(known -> edits(name, known)));
  }
}
