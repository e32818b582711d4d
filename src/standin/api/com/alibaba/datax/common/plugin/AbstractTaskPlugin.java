package com.alibaba.datax.common.plugin;

/** What the host gives a task. */
public abstract class AbstractTaskPlugin extends AbstractPlugin {
  private int id;
  private TaskPluginCollector collector;

  public int getTaskId() {
    return id;
  }

  public void setTaskId(int id) {
    this.id = id;
  }

  public TaskPluginCollector getTaskPluginCollector() {
    return collector;
  }

  public void setTaskPluginCollector(TaskPluginCollector collector) {
    this.collector = collector;
  }
}
