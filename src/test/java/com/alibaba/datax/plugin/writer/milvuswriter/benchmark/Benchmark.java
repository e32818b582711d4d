package com.alibaba.datax.plugin.writer.milvuswriter.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.datax.plugin.writer.milvuswriter.testing.DataX;
import com.alibaba.datax.plugin.writer.milvuswriter.testing.FakeMilvus;
import com.alibaba.datax.plugin.writer.milvuswriter.testing.Host;
import com.alibaba.datax.plugin.writer.milvuswriter.testing.Job;
import com.alibaba.datax.plugin.writer.milvuswriter.testing.Json;
import com.alibaba.datax.plugin.writer.milvuswriter.testing.Milvus;
import com.alibaba.datax.plugin.writer.milvuswriter.testing.RealMilvus;
import com.alibaba.datax.plugin.writer.milvuswriter.testing.Run;
import com.alibaba.datax.plugin.writer.milvuswriter.testing.Scratch;
import com.google.gson.JsonElement;
import io.milvus.v2.service.vector.request.data.FloatVec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.opentest4j.TestAbortedException;

/** Times {@code datax.py} with this plugin and the stock one. See doc/performance.md. */
public final class Benchmark {
  private static final String USAGE =
      "Arguments: datax=FOLDER stock=FOLDER [plugin=FOLDER] [java=JAVA_HOME] [only=NAME,NAME]"
          + " [runs=3] [stockRuns=1] [seed=1] [jvm=OPTION]";

  private final Map<String, String> options;
  private final Host ours;
  private final Host stock;

  private Benchmark(Map<String, String> options) {
    this.options = options;
    ours = host(options.getOrDefault("plugin", Host.PLUGIN.toString()));
    stock = host(options.get("stock"));
  }

  public static void main(String[] args) {
    Map<String, String> options =
        Arrays.stream(args)
            .map(arg -> arg.split("=", 2))
            .filter(pair -> pair.length == 2)
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    if (!options.containsKey("datax") || !options.containsKey("stock")) {
      System.err.println(USAGE);
      System.exit(2);
    }
    try {
      new Benchmark(options).run();
      System.exit(0);
    } catch (RuntimeException | AssertionError e) {
      e.printStackTrace();
      System.exit(1);
    }
  }

  private Host host(String plugin) {
    Path javaHome = Path.of(options.getOrDefault("java", Host.JAVA_HOME.toString()));
    return Measurement.metered(
        new DataX(
            Path.of(options.get("datax")).toAbsolutePath(),
            Path.of(plugin).toAbsolutePath(),
            javaHome,
            options.getOrDefault("jvm", "")));
  }

  private int number(String option, int unset) {
    return options.containsKey(option) ? Integer.parseInt(options.get(option)) : unset;
  }

  private void run() {
    System.out.println(
        "| Workload | Rows | Seconds | CPU s | Peak MB | Stock seconds | CPU s | Peak MB | Ratio"
            + " |");
    for (Workload workload : Workloads.all()) {
      if (options.containsKey("only")
          && !List.of(options.get("only").split(",")).contains(workload.name())) {
        continue;
      }
      String figures;
      try {
        figures = compare(workload);
      } catch (TestAbortedException lacking) {
        figures = lacking.getMessage() + " |";
      }
      System.out.printf("| %s | %,d | %s%n", workload.name(), workload.rows(), figures);
    }
  }

  /** The two plugins take turns, so that a slow spell of the machine hits both. */
  private String compare(Workload workload) {
    List<Measurement> mine = new ArrayList<>();
    List<Measurement> theirs = new ArrayList<>();
    for (int run = 0; run < number("runs", 3); run++) {
      mine.add(measure(ours, workload));
      if (workload.withStock() && run < number("stockRuns", 1)) {
        theirs.add(measure(stock, workload));
      }
    }
    Measurement median = Measurement.median(mine);
    if (theirs.isEmpty()) {
      return median + " | | | | |";
    }
    Measurement baseline = Measurement.median(theirs);
    return "%s | %s | %.1fx |".formatted(median, baseline, baseline.seconds() / median.seconds());
  }

  private Measurement measure(Host host, Workload workload) {
    return workload.name().equals(Workloads.REAL_SERVER)
        ? intoMilvus(host, workload)
        : intoNothing(host, workload);
  }

  private Measurement intoNothing(Host host, Workload workload) {
    try (FakeMilvus server = new FakeMilvus()) {
      Job job = workload.job(server.server.endpoint(), number("seed", 1));
      if (job.parameters().has("writeMode")) {
        host.start(server.job().set("collection", job.collection())).succeeds();
      }
      Run run = host.start(job).succeeds();
      long[] dirtyKeys = dirtyKeys(job);
      long rows = workload.rows();
      assertThat(server.rows.get() + dirtyKeys.length).as(run::log).isEqualTo(rows);
      assertThat(server.keySum.get() + Arrays.stream(dirtyKeys).sum())
          .isEqualTo(rows * (rows - 1) / 2);
      return Measurement.of(run);
    }
  }

  private static long[] dirtyKeys(Job job) {
    JsonElement file = job.parameters().get("dirtyFile");
    String lines = file == null ? "" : Scratch.read(Path.of(file.getAsString()));
    return lines
        .lines()
        .mapToLong(line -> Json.object(line).getAsJsonArray("cells").get(0).getAsLong())
        .toArray();
  }

  /** Each run gets a fresh server, so that none inherits another's background work. */
  private Measurement intoMilvus(Host host, Workload workload) {
    try {
      String endpoint = RealMilvus.withDefaults().endpoint();
      Job job = workload.job(endpoint, number("seed", 1));
      Run run = host.start(job).succeeds();
      Milvus milvus = new Milvus(endpoint).load(job.collection());
      assertThat(milvus.count(job.collection())).isEqualTo(workload.rows());
      // The first row's vector comes again once in each cycle, so those rows are its nearest.
      List<Float> target =
          Json.parse((String) workload.row().apply(new Random(number("seed", 1))).get(1))
              .getAsJsonArray()
              .asList()
              .stream()
              .map(JsonElement::getAsFloat)
              .toList();
      assertThat(milvus.search(job.collection(), "v", new FloatVec(target), 10))
          .hasSize(10)
          .allMatch(key -> (Long) key % Workload.DISTINCT_ROWS == 0);
      milvus.sdk.close();
      return Measurement.of(run);
    } finally {
      RealMilvus.stop();
    }
  }
}
