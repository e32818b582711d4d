package com.alibaba.datax.plugin.writer.milvuswriter.testing;

import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.stream.Stream;

/** A private CA, a server certificate for {@code milvus.test}, and a client's, as PEM files. */
public final class Certificates {
  private static final String PASSWORD = "changeit";

  private final Path store = Scratch.path("keys.p12");
  private final KeyStore keys;

  public Certificates() {
    generate("ca", "-ext", "bc:c");
    generate("server", "-signer", "ca", "-ext", "san=dns:milvus.test");
    generate("client", "-signer", "ca");
    keys = Unchecked.get(() -> KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray()));
  }

  private void generate(String name, String... options) {
    Stream<String> command =
        Stream.of(
            Host.JAVA_HOME + "/bin/keytool",
            "-genkeypair",
            "-keyalg",
            "RSA",
            "-alias",
            name,
            "-dname",
            "CN=" + name,
            "-keystore",
            store.toString(),
            "-storepass",
            PASSWORD);
    Scratch.execute(Stream.concat(command, Stream.of(options)).toArray(String[]::new));
  }

  public String certificate(String name) {
    return pem("CERTIFICATE", Unchecked.get(() -> keys.getCertificate(name).getEncoded()));
  }

  public String key(String name) {
    return pem(
        "PRIVATE KEY", Unchecked.get(() -> keys.getKey(name, PASSWORD.toCharArray()).getEncoded()));
  }

  private static String pem(String label, byte[] bytes) {
    String text =
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(bytes), label);
    return Scratch.file("file.pem", text).toString();
  }
}
