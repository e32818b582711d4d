package com.alibaba.datax.common.spi;

import com.alibaba.datax.common.plugin.AbstractPlugin;
import com.alibaba.datax.common.plugin.AbstractTaskPlugin;
import com.alibaba.datax.common.plugin.RecordSender;
import com.alibaba.datax.common.util.Configuration;
import java.util.List;

/** The two halves of a reader plugin. */
public abstract class Reader {
  /** Runs once for a job. */
  public abstract static class Job extends AbstractPlugin {
    public abstract List<Configuration> split(int channels);
  }

  /** Runs once for each slice of the input. */
  public abstract static class Task extends AbstractTaskPlugin {
    public abstract void startRead(RecordSender records);
  }
}
