package io.dunlin.node;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;

/** Reads durations, sizes and rates as users type them. */
public final class Units {
  private static final Map<String, Long> NANOS =
      Map.of(
          "us", 1_000L,
          "ms", 1_000_000L,
          "s", 1_000_000_000L,
          "m", 60_000_000_000L,
          "min", 60_000_000_000L,
          "h", 3_600_000_000_000L,
          "d", 86_400_000_000_000L);
  private static final Map<String, Long> BYTES =
      Map.of(
          "", 1L, "b", 1L, "kb", 1L << 10, "kib", 1L << 10, "mb", 1L << 20, "mib", 1L << 20, "gb",
          1L << 30, "gib", 1L << 30);

  private static final Map<String, Long> BITS =
      Map.of("bit", 1L, "kbit", 1_000L, "mbit", 1_000_000L, "gbit", 1_000_000_000L);

  /** About 36 years, which leaves room to add a duration to a time in nanoseconds. */
  private static final long MAX_AMOUNT = 1L << 60;

  private static final int MAX_DIGITS = 30;

  private Units() {}

  /**
   * Reads {@code 500ms}, {@code 30s}, {@code 1.5m}, {@code 2h} or {@code 1d}. Only zero needs no
   * unit.
   *
   * @throws UsageException if the text is not a duration
   */
  public static Duration parseDuration(String text) {
    if (text.strip().equals("0")) {
      return Duration.ZERO;
    }
    return Duration.ofNanos(parse(text, NANOS, "a duration; write it like 500ms, 30s or 5m"));
  }

  /**
   * Reads {@code 512KB}, {@code 64MB}, {@code 1GB} or a number of bytes. Each step is 1024.
   *
   * @throws UsageException if the text is not a size
   */
  public static long parseSize(String text) {
    return parse(text, BYTES, "a size; write it like 512KB, 64MB or 1GB");
  }

  /**
   * Reads {@code 64kbit} or {@code 2Mbit/s}, as bits a second. Each step is 1000. Forms such as
   * {@code Mbps} are refused, since some tools read them as bytes.
   *
   * @throws UsageException if the text is not a rate
   */
  public static long parseRate(String text) {
    return parse(
        text.replaceFirst("/[sS]\\s*$", ""), BITS, "a rate; write it like 64kbit or 2Mbit");
  }

  private static long parse(String text, Map<String, Long> units, String expected) {
    String clean = text.strip().toLowerCase(Locale.ROOT);
    int end = 0;
    while (end < Math.min(clean.length(), MAX_DIGITS)
        && "0123456789.".indexOf(clean.charAt(end)) >= 0) {
      end++;
    }
    Long unit = units.get(clean.substring(end).strip());
    if (unit == null) {
      throw new UsageException(Text.quote(text) + " is not " + expected);
    }
    BigDecimal amount;
    try {
      amount = new BigDecimal(clean.substring(0, end)).multiply(BigDecimal.valueOf(unit));
    } catch (NumberFormatException e) {
      throw new UsageException(Text.quote(text) + " is not " + expected, e);
    }
    if (amount.compareTo(BigDecimal.valueOf(MAX_AMOUNT)) > 0) {
      throw new UsageException(Text.quote(text) + " is too large; give a smaller value");
    }
    return amount.setScale(0, RoundingMode.CEILING).longValueExact();
  }
}
