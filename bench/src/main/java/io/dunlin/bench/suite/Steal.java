package io.dunlin.bench.suite;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * A reading of the time for which a hypervisor has kept this machine's cores waiting. While it
 * serves other guests, a trial measures them.
 */
public record Steal(long stolenTicks, long allTicks) {
  /** After "cpu" come user, nice, system, idle, iowait, irq, softirq and steal: see proc(5). */
  private static final int COLUMNS = 8;

  public static Steal read() {
    try {
      return parse(Files.readAllLines(Path.of("/proc/stat")).get(0));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Steal parse(String totals) {
    long[] ticks =
        Arrays.stream(totals.split(" +"))
            .skip(1)
            .limit(COLUMNS)
            .mapToLong(Long::parseLong)
            .toArray();
    return new Steal(ticks[COLUMNS - 1], Arrays.stream(ticks).sum());
  }

  public double shareSince(Steal earlier) {
    return (double) (stolenTicks - earlier.stolenTicks) / Math.max(1, allTicks - earlier.allTicks);
  }
}
