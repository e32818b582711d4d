package com.alibaba.datax.plugin.writer.milvuswriter.delivery;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Keeps rows apart on an autoId collection, where jobs send one placeholder key for all rows.
 *
 * <p>A key's first upsert deletes its row, so a repeat has nothing left to delete. Giving the
 * repeat a key that no row has means the same, and also suits the servers that refuse a repeated
 * key or keep the keys that they are sent. Generated keys are never negative.
 */
final class PlaceholderKeys {
  private static final int REMEMBERED_KEYS = 100_000;

  private final Map<Object, Boolean> recent = new LinkedHashMap<>(16, 0.75f, true);

  /** Random, so that two jobs on a server that keeps keys do not meet. */
  private long unused =
      ThreadLocalRandom.current().nextLong(Long.MIN_VALUE / 2, Long.MIN_VALUE / 4);

  synchronized Object distinct(Object key) {
    if (recent.put(key, true) != null) {
      unused++;
      return key instanceof String ? Long.toString(unused, Character.MAX_RADIX) : (Object) unused;
    }
    if (recent.size() > REMEMBERED_KEYS) {
      recent.remove(recent.keySet().iterator().next());
    }
    return key;
  }
}
