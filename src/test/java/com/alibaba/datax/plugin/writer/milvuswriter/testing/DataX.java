package com.alibaba.datax.plugin.writer.milvuswriter.testing;

import com.alibaba.datax.plugin.writer.milvuswriter.readers.RowsReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A real DataX with a chosen milvuswriter, assembled from links so that the original is untouched.
 */
public final class DataX implements Host {
  private static DataX fromEnvironment;

  private final Path original;
  private final Path home = Scratch.folder("datax");
  private final Path javaHome;
  private final String jvmOptions;

  public DataX(Path original, Path plugin, Path javaHome, String jvmOptions) {
    this.original = original;
    this.javaHome = javaHome;
    this.jvmOptions = jvmOptions;
    Unchecked.run(() -> assemble(plugin));
  }

  public static synchronized Optional<DataX> fromEnvironment() {
    String home = System.getenv("DATAX_HOME");
    if (home != null && fromEnvironment == null) {
      Path javaHome =
          Optional.ofNullable(System.getenv("DATAX_JAVA_HOME")).map(Path::of).orElse(JAVA_HOME);
      fromEnvironment = new DataX(Path.of(home).toAbsolutePath(), PLUGIN, javaHome, QUICK_START);
    }
    return Optional.ofNullable(fromEnvironment);
  }

  private void assemble(Path plugin) throws IOException {
    for (String folder : List.of("bin", "conf", "lib")) {
      Files.createSymbolicLink(home.resolve(folder), original.resolve(folder));
    }
    Files.createSymbolicLink(
        Files.createDirectories(home.resolve("plugin/writer")).resolve("milvuswriter"), plugin);
    Path rowsReader = Files.createDirectories(home.resolve("plugin/reader/rowsreader"));
    try (Stream<Path> readers = Files.list(original.resolve("plugin/reader"))) {
      for (Path reader : readers.toList()) {
        Files.createSymbolicLink(rowsReader.resolveSibling(reader.getFileName()), reader);
      }
    }
    Files.writeString(
        rowsReader.resolve("plugin.json"),
        Json.of(Map.of("name", "rowsreader", "class", RowsReader.class.getName())).toString());
    Scratch.execute(
        JAVA_HOME + "/bin/jar",
        "cf",
        rowsReader + "/rowsreader.jar",
        "-C",
        Host.locationOf(RowsReader.class).toString(),
        RowsReader.class.getPackageName().replace('.', '/'));
  }

  public boolean hasReader(String name) {
    return Files.isDirectory(original.resolve("plugin/reader").resolve(name));
  }

  public String launcher() {
    return home.resolve("bin/datax.py").toString();
  }

  @Override
  public Path javaHome() {
    return javaHome;
  }

  @Override
  public List<String> command(Path jobFile, String heap) {
    return List.of(
        "python3",
        launcher(),
        "--jvm=-Xms" + heap + " -Xmx" + heap + " " + jvmOptions,
        jobFile.toString());
  }

  @Override
  public String toString() {
    return "datax.py in " + original;
  }
}
