package io.dunlin.bench.testbed;

import java.nio.file.Path;
import java.util.List;

/**
 * Something in {@code bench/src/main/native} that is built when first needed.
 *
 * @param packages what Debian calls the things that it is built with
 */
public record NativePart(String file, String packages) {
  public Path path() {
    return Checkout.root().resolve("bench/target/native").resolve(file);
  }

  public void build() {
    try {
      Commands.run(
          List.of(
              "make",
              "--directory=" + Checkout.root().resolve("bench/src/main/native"),
              "JDK=" + System.getProperty("java.home"),
              file),
          "");
    } catch (TestbedException e) {
      throw new TestbedException(
          file + " needs: apt-get install make " + packages + "\n" + e.getMessage(), e);
    }
  }
}
