package com.alibaba.datax.common.plugin;

import com.alibaba.datax.common.element.Record;

/** Where a task reports dirty records. */
public abstract class TaskPluginCollector {
  public abstract void collectDirtyRecord(Record record, Throwable cause, String reason);

  public void collectDirtyRecord(Record record, String reason) {
    collectDirtyRecord(record, null, reason);
  }

  public abstract void collectMessage(String key, String value);
}
