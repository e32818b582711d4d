package com.alibaba.datax.common.plugin;

import com.alibaba.datax.common.element.Record;

/** A writer's end of the channel. */
public interface RecordReceiver {
  /** Blocks for the next record; null after the last. */
  Record getFromReader();

  void shutdown();
}
