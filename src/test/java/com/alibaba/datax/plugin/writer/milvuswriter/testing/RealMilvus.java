package com.alibaba.datax.plugin.writer.milvuswriter.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Milvus 2.3.5. Its embedded etcd has fixed ports, so starting one stops the one before. */
public final class RealMilvus {
  private static RealMilvus running;

  public final int port = Scratch.freePort();
  private final List<String> options;
  private final Path data = Scratch.folder("milvus");
  private Process process;

  private RealMilvus(List<String> options) {
    this.options = options;
    List<String> command =
        new ArrayList<>(
            List.of(
                PythonPackages.MILVUS_2_3.program("milvus-server"),
                "--data",
                data.toString(),
                "--proxy-port",
                String.valueOf(port)));

    command.addAll(options);
    ProcessBuilder launcher = new ProcessBuilder(command);
    launcher.environment().put("PYTHONUNBUFFERED", "1");
    Path log = Scratch.path("milvus.log");
    process = Scratch.start(launcher, log);
    Unchecked.await(
        "Milvus 2.3.5",
        () -> {
          if (!process.isAlive()) {
            throw new IllegalStateException("Milvus 2.3.5 stopped:\n" + Scratch.read(log));
          }
          return Scratch.read(log).contains("Welcome");
        });
  }

  /** It listens on every interface, so it may run only in a private network namespace. */
  public static boolean isAllowed() {
    boolean allowed = System.getenv("PRIVATE_NETWORK") != null;
    if (!allowed && System.getenv("CI") != null) {
      throw new IllegalStateException(
          "CI must test Milvus 2.3.5, but this machine cannot make a network namespace");
    }
    return allowed;
  }

  /** With shorter polls, so that loading a small collection takes only a moment. */
  public static RealMilvus with(String... options) {
    Stream<String> quick =
        Stream.of(
                "queryCoord.checkInterval=100",
                "queryCoord.distPullInterval=100",
                "proxy.timeTickInterval=50")
            .flatMap(setting -> Stream.of("--extra-config", setting));
    return start(Stream.concat(quick, Stream.of(options)).toList());
  }

  public static RealMilvus withDefaults() {
    return start(List.of());
  }

  private static synchronized RealMilvus start(List<String> options) {
    if (!isAllowed()) {
      String reason =
          "Skipped: Milvus 2.3.5 needs a network namespace, which this machine cannot make";
      System.out.println(reason);
      Assumptions.abort(reason);
    }
    if (running == null || !running.options.equals(options)) {
      stop();
      running = new RealMilvus(options);
    }
    return running;
  }

  public static synchronized void stop() {
    if (running != null) {
      running.kill();
      running = null;
    }
  }

  public String endpoint() {
    return "http://127.0.0.1:" + port;
  }

  public void kill() {
    Scratch.kill(process.toHandle());
  }

  /** Starts the binary itself, on the same data; the launcher would move to another port. */
  public void restart() {
    Path binaries = data.resolve("bin");
    ProcessBuilder server =
        new ProcessBuilder(binaries.resolve("milvus").toString(), "run", "standalone");
    server
        .environment()
        .putAll(
            Map.of(
                "DEPLOY_MODE", "STANDALONE",
                "LD_LIBRARY_PATH", binaries.toString(),
                "METRICS_PORT", String.valueOf(Scratch.freePort()),
                "MILVUS_RUN_DIR", data.resolve("run").toString()));
    process = Scratch.start(server.directory(data.toFile()), Scratch.path("milvus.log"));
  }
}
