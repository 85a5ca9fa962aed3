package io.dunlin.node;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.dunlin.core.store.Boot;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.SplittableRandom;
import java.util.UUID;

/** Asks the kernel which run of the machine this is. */
final class Boots {
  private Boots() {}

  /** Where the system does not say, as off Linux, each start counts as a new boot. */
  static Boot current(long nowNanos) {
    try {
      UUID id = UUID.fromString(read("/proc/sys/kernel/random/boot_id"));
      return new Boot(
          id.getMostSignificantBits() ^ id.getLeastSignificantBits(), readUptime() - nowNanos);
    } catch (IOException | IllegalArgumentException e) {
      return new Boot(new SplittableRandom().nextLong(), 0);
    }
  }

  /** Rounded down to 10 ms, with time spent suspended. Negative where the system does not say. */
  static long uptimeNanos() {
    try {
      return readUptime();
    } catch (IOException | IllegalArgumentException e) {
      return -1;
    }
  }

  private static long readUptime() throws IOException {
    return (long) (Double.parseDouble(read("/proc/uptime").split(" ", 2)[0]) * 1e9);
  }

  private static String read(String file) throws IOException {
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readNBytes(64), US_ASCII).strip();
    }
  }
}
