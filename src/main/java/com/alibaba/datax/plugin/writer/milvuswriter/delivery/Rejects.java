package com.alibaba.datax.plugin.writer.milvuswriter.delivery;

import com.alibaba.datax.common.plugin.TaskPluginCollector;
import com.alibaba.datax.plugin.writer.milvuswriter.batch.Row;

/** Reports one task's dirty rows to DataX, the dirty file and the totals. */
final class Rejects {
  final int task;
  private final TaskPluginCollector collector;
  private final Delivery delivery;

  Rejects(int task, TaskPluginCollector collector, Delivery delivery) {
    this.task = task;
    this.collector = collector;
    this.delivery = delivery;
  }

  /** Both of a task's threads call this. The field is empty if no single one is at fault. */
  synchronized void add(Row row, String field, String reason) {
    String message = field.isEmpty() ? reason : "field " + field + ": " + reason;
    delivery.dirtyFile.add(task, row, field, reason);
    collector.collectDirtyRecord(row.record, message);
    delivery.totals.dirty.increment();
    delivery.totals.firstRejection.updateAndGet(first -> first.isEmpty() ? message : first);
  }
}
