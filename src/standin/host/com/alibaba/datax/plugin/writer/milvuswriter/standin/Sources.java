package com.alibaba.datax.plugin.writer.milvuswriter.standin;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.StringColumn;
import com.alibaba.datax.common.plugin.RecordSender;
import com.alibaba.datax.common.util.Configuration;
import com.alibaba.datax.plugin.writer.milvuswriter.readers.Cells;
import com.alibaba.datax.plugin.writer.milvuswriter.readers.RowsReader;
import com.alibaba.fastjson2.JSONObject;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The readers that the stand-in knows, as one source of records for each task. */
final class Sources {
  private Sources() {}

  static List<Consumer<RecordSender>> of(JSONObject reader, int channels) {
    JSONObject parameters = reader.getJSONObject("parameter");
    return switch (reader.getString("name")) {
      case "streamreader" -> Collections.nCopies(channels, sender -> constants(parameters, sender));
      case "txtfilereader" -> List.of(sender -> unquotedText(parameters, sender));
      case "rowsreader" -> rows(parameters, channels);
      default ->
          throw new IllegalArgumentException("Only a real DataX has " + reader.getString("name"));
    };
  }

  private static void constants(JSONObject parameters, RecordSender sender) {
    Column[] cells =
        parameters.getJSONArray("column").toJavaList(JSONObject.class).stream()
            .map(
                cell ->
                    Cells.of(
                        cell.getString("type").toUpperCase(Locale.ROOT), cell.getString("value")))
            .toArray(Column[]::new);
    for (long i = 0; i < parameters.getLongValue("sliceRecordCount"); i++) {
      sender.sendToWriter(ListRecord.of(cells));
    }
  }

  private static void unquotedText(JSONObject parameters, RecordSender sender) {
    Splitter cells = Splitter.on(parameters.getString("fieldDelimiter"));
    try (Stream<String> lines =
        Files.lines(Path.of(parameters.getJSONArray("path").getString(0)))) {
      lines
          .skip(parameters.getBooleanValue("skipHeader") ? 1 : 0)
          .map(
              line ->
                  ListRecord.of(
                      cells.splitToStream(line).map(StringColumn::new).toArray(Column[]::new)))
          .forEach(sender::sendToWriter);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Consumer<RecordSender>> rows(JSONObject parameters, int channels) {
    RowsReader.Job job = new RowsReader.Job();
    job.setPluginJobConf(Configuration.from(parameters.toString()));
    List<Consumer<RecordSender>> sources = new ArrayList<>();
    for (Configuration slice : job.split(channels)) {
      RowsReader.Task task = new RowsReader.Task();
      task.setPluginJobConf(slice);
      sources.add(task::startRead);
    }
    return sources;
  }
}
