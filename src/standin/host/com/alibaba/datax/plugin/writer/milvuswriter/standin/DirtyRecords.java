package com.alibaba.datax.plugin.writer.milvuswriter.standin;

import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.common.plugin.TaskPluginCollector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts dirty records, and logs the first few, as DataX does. */
public final class DirtyRecords extends TaskPluginCollector {
  private static final Logger LOG = LoggerFactory.getLogger(DirtyRecords.class);
  private static final int LOGGED = 10;

  public final List<Record> records = Collections.synchronizedList(new ArrayList<>());

  @Override
  public void collectDirtyRecord(Record record, Throwable cause, String reason) {
    records.add(record);
    if (records.size() < LOGGED) {
      LOG.error("Dirty record: {}", reason);
    }
  }

  @Override
  public void collectMessage(String key, String value) {}
}
