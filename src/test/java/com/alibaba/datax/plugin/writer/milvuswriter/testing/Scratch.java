package com.alibaba.datax.plugin.writer.milvuswriter.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Working files and processes, all gone when the JVM ends. */
public final class Scratch {
  private static final Path ROOT = Unchecked.get(() -> Files.createTempDirectory("milvuswriter"));
  private static final AtomicInteger NEXT = new AtomicInteger();

  static {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  ProcessHandle.current().children().forEach(Scratch::kill);
                  Unchecked.run(
                      () ->
                          MoreFiles.deleteRecursively(ROOT, RecursiveDeleteOption.ALLOW_INSECURE));
                }));
  }

  private Scratch() {}

  /** A path that does not exist yet. */
  public static Path path(String name) {
    return ROOT.resolve(NEXT.incrementAndGet() + "-" + name);
  }

  public static Path folder(String name) {
    return Unchecked.get(() -> Files.createDirectory(path(name)));
  }

  public static Path file(String name, String content) {
    return Unchecked.get(() -> Files.writeString(path(name), content));
  }

  public static String read(Path file) {
    return Unchecked.get(() -> new String(Files.readAllBytes(file), UTF_8));
  }

  public static int freePort() {
    return Unchecked.get(
        () -> {
          try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
          }
        });
  }

  public static Process start(ProcessBuilder command, Path log) {
    return Unchecked.get(
        () -> command.redirectErrorStream(true).redirectOutput(log.toFile()).start());
  }

  /** Runs a command to its end, and returns what it printed. */
  public static String execute(String... command) {
    Path log = path("command.log");
    if (Unchecked.get(start(new ProcessBuilder(command), log)::waitFor) != 0) {
      throw new IllegalStateException(String.join(" ", command) + " failed:\n" + read(log));
    }
    return read(log);
  }

  /** Kills a process and its children, which a launcher would leave running. */
  public static void kill(ProcessHandle process) {
    List<ProcessHandle> family = Stream.concat(process.descendants(), Stream.of(process)).toList();
    for (ProcessHandle member : family) {
      member.destroyForcibly();
      member.onExit().completeOnTimeout(member, 3, TimeUnit.SECONDS).join();
    }
  }
}
