package com.alibaba.datax.common.spi;

import com.alibaba.datax.common.plugin.AbstractPlugin;
import com.alibaba.datax.common.plugin.AbstractTaskPlugin;
import com.alibaba.datax.common.plugin.RecordReceiver;
import com.alibaba.datax.common.util.Configuration;
import java.util.List;

/** The two halves of a writer plugin. */
public abstract class Writer {
  /** Runs once for a job. */
  public abstract static class Job extends AbstractPlugin {
    public abstract List<Configuration> split(int taskCount);
  }

  /** Runs once for each slice of the input. */
  public abstract static class Task extends AbstractTaskPlugin {
    public abstract void startWrite(RecordReceiver records);
  }
}
