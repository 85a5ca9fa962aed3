package io.dunlin.bench.cases;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One thing to measure. Its name says all of it, as in {@code latency-256B-3sub-10loss-20ms}. */
public record Case(Kind kind, int messageBytes, int subscribers, int lossPercent, int delayMillis) {
  /** A message holds at least its sequence number and its time. */
  public static final int MIN_MESSAGE_BYTES = 2 * Long.BYTES;

  public static final int LATENCY_MESSAGES_PER_SECOND = 500;

  private static final int KIB = 1024;
  private static final int MB = 1_000_000;
  private static final Pattern NAME =
      Pattern.compile(
          "(throughput|roundtrip|latency)-(\\d{1,3}MB|\\d{1,5}KiB|\\d{1,8}B)-([1-9]\\d?)sub"
              + "(?:-(\\d{1,2})loss)?(?:-(\\d{1,4})ms)?");

  /** How the publisher sends. */
  public enum Kind {
    /** As fast as the system accepts. */
    THROUGHPUT,
    /** Each message when the last one's echo is back. */
    ROUNDTRIP,
    /** At a fixed rate. */
    LATENCY
  }

  public Case {
    if (messageBytes < MIN_MESSAGE_BYTES) {
      throw new IllegalArgumentException("a message needs at least " + MIN_MESSAGE_BYTES + " B");
    }
    if (kind == Kind.ROUNDTRIP && subscribers != 1) {
      throw new IllegalArgumentException("a round trip has one subscriber");
    }
  }

  public static List<Case> standard() {
    return Stream.of(
            "throughput-16B-1sub",
            "throughput-16B-3sub",
            "throughput-100B-1sub",
            "throughput-100B-3sub",
            "throughput-1KiB-1sub",
            "throughput-1KiB-3sub",
            "throughput-1MB-1sub",
            "throughput-1MB-3sub",
            "throughput-1KiB-3sub-10loss-20ms",
            "roundtrip-100B-1sub",
            "latency-256B-3sub-10loss",
            "latency-256B-3sub-20loss",
            "latency-256B-3sub-10loss-20ms",
            "latency-256B-3sub-20loss-20ms")
        .map(Case::named)
        .toList();
  }

  /** The case that the filter names in full, or else the standard ones whose names contain it. */
  public static List<Case> matching(String filter) {
    return parse(filter)
        .map(List::of)
        .orElseGet(() -> standard().stream().filter(c -> c.name().contains(filter)).toList());
  }

  public static Case named(String name) {
    return parse(name).orElseThrow(() -> new IllegalArgumentException("not a case: " + name));
  }

  public String name() {
    String size =
        messageBytes % MB == 0
            ? messageBytes / MB + "MB"
            : messageBytes % KIB == 0 ? messageBytes / KIB + "KiB" : messageBytes + "B";
    return "%s-%s-%dsub".formatted(kind.name().toLowerCase(Locale.ROOT), size, subscribers)
        + (lossPercent > 0 ? "-" + lossPercent + "loss" : "")
        + (delayMillis > 0 ? "-" + delayMillis + "ms" : "");
  }

  public boolean lossy() {
    return lossPercent > 0;
  }

  private static Optional<Case> parse(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String size = parts.group(2);
    int unit = size.endsWith("MB") ? MB : size.endsWith("KiB") ? KIB : 1;
    return Optional.of(
        new Case(
            Kind.valueOf(parts.group(1).toUpperCase(Locale.ROOT)),
            Integer.parseInt(size.replaceAll("\\D", "")) * unit,
            Integer.parseInt(parts.group(3)),
            parts.group(4) == null ? 0 : Integer.parseInt(parts.group(4)),
            parts.group(5) == null ? 0 : Integer.parseInt(parts.group(5))));
  }
}
