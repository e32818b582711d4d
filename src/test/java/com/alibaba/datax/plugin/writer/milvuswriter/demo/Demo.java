package com.alibaba.datax.plugin.writer.milvuswriter.demo;

import com.alibaba.datax.plugin.writer.milvuswriter.testing.Example;
import com.alibaba.datax.plugin.writer.milvuswriter.testing.Host;
import com.alibaba.datax.plugin.writer.milvuswriter.testing.Milvus;
import com.alibaba.datax.plugin.writer.milvuswriter.testing.Run;
import com.alibaba.datax.plugin.writer.milvuswriter.testing.Server;
import io.milvus.v2.service.vector.request.data.FloatVec;
import java.util.Map;

/** Loads doc/examples/colors.tsv into a fresh Milvus Lite, reads it back, and searches it. */
public final class Demo {
  private Demo() {}

  public static void main(String[] args) {
    String endpoint = Server.LITE_2.endpoint();
    System.out.println("Milvus Lite listens on " + endpoint);
    System.out.println("Running doc/examples/demo.json through " + Host.current() + "\n");
    Run run = Example.job("demo", endpoint, Map.of()).start();
    if (run.await() != 0) {
      System.out.println(run.log());
      System.exit(1);
    }
    run.log()
        .lines()
        .filter(line -> line.matches(".*(Indexing|searchable|summary|field rgb).*"))
        .forEach(System.out::println);

    Milvus milvus = Server.LITE_2.client();
    System.out.println(
        "\nRead back (ultraviolet has only two components, so its row was rejected):");
    milvus
        .query(Milvus.request("colors", "name != ''", "name", "rgb"))
        .forEach(row -> System.out.printf("  %-8s %s%n", row.get("name"), row.get("rgb")));
    System.out.println(
        "\nNearest to a pumpkin's [255, 117, 24]: "
            + milvus.search("colors", "rgb", new FloatVec(new float[] {255, 117, 24}), 3));
    System.exit(0);
  }
}
