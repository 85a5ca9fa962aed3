package io.dunlin.bench.cases;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One thing to measure. Its name says all of it, as in {@code latency-256B-3sub-10loss-20ms}.
 *
 * @param topics how many the messages are dealt over, in turn
 * @param selector whether each message is followed by another, which a JMS selector must exclude
 */
public record Case(
    Kind kind, int messageBytes, int subscribers, int topics, boolean selector, Network network) {
  /** A message holds at least its sequence number and its time. */
  public static final int MIN_MESSAGE_BYTES = 2 * Long.BYTES;

  public static final int LATENCY_MESSAGES_PER_SECOND = 500;

  private static final int KIB = 1024;
  private static final int MB = 1_000_000;
  private static final Pattern NAME =
      Pattern.compile(
          "(?<kind>throughput|roundtrip|latency)-(?<size>\\d{1,3}MB|\\d{1,5}KiB|\\d{1,8}B)"
              + "-(?<subscribers>[1-9]\\d?)sub(?:-(?<topics>[1-9]\\d{0,5})topics)?"
              + "(?<selector>-selector)?(?:-(?<hops>[1-9])hops)?"
              + "(?:-(?<loss>\\d{1,2})(?<pattern>loss|burst))?(?:-(?<delay>\\d{1,4})ms)?"
              + "(?:-(?<cap>\\d{1,4})Mbit(?:-(?<rival>cubic|bbr))?)?");

  /** How the publisher sends. */
  public enum Kind {
    /** As fast as the system accepts. */
    THROUGHPUT("rate"),
    /** Each message when the last one's echo is back. */
    ROUNDTRIP("p50 round trip"),
    /** At a fixed rate. */
    LATENCY("p99 above the path's delay");

    private final String headline;

    Kind(String headline) {
      this.headline = headline;
    }

    /** The figure by which systems are compared. */
    public String headline() {
      return headline;
    }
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
            "throughput-100B-1sub",
            "throughput-100B-3sub",
            "throughput-100B-10sub",
            "throughput-300B-2sub",
            "throughput-1KiB-1sub",
            "throughput-1KiB-3sub",
            "throughput-64KiB-1sub",
            "throughput-1MB-1sub",
            "throughput-10MB-1sub",
            "throughput-100B-1sub-10000topics",
            "throughput-100B-1sub-selector",
            "throughput-1KiB-1sub-4hops",
            "throughput-1KiB-1sub-4hops-10loss",
            "throughput-1KiB-3sub-10loss-20ms",
            "throughput-1KiB-3sub-30loss-20ms",
            "throughput-1KiB-3sub-10burst-20ms",
            "throughput-1KiB-3sub-10loss-20ms-20Mbit",
            "roundtrip-100B-1sub",
            "roundtrip-4KiB-1sub",
            "roundtrip-100B-1sub-4hops",
            "latency-256B-3sub-10loss",
            "latency-256B-3sub-20loss",
            "latency-256B-3sub-10loss-20ms",
            "latency-256B-3sub-20loss-20ms",
            "latency-256B-3sub-30loss-20ms",
            "latency-256B-3sub-10burst-20ms",
            "latency-256B-10sub-10loss",
            "latency-256B-1sub-4hops-10loss")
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
        + (topics > 1 ? "-" + topics + "topics" : "")
        + (selector ? "-selector" : "")
        + network.suffix();
  }

  private static Optional<Case> parse(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String size = parts.group("size");
    int unit = size.endsWith("MB") ? MB : size.endsWith("KiB") ? KIB : 1;
    return Optional.of(
        new Case(
            Kind.valueOf(parts.group("kind").toUpperCase(Locale.ROOT)),
            Integer.parseInt(size.replaceAll("\\D", "")) * unit,
            number(parts, "subscribers", 1),
            number(parts, "topics", 1),
            parts.group("selector") != null,
            new Network(
                number(parts, "hops", 1),
                number(parts, "loss", 0),
                "burst".equals(parts.group("pattern")),
                number(parts, "delay", 0),
                number(parts, "cap", 0),
                Objects.requireNonNullElse(parts.group("rival"), ""))));
  }

  private static int number(Matcher parts, String group, int ifAbsent) {
    return parts.group(group) == null ? ifAbsent : Integer.parseInt(parts.group(group));
  }
}
