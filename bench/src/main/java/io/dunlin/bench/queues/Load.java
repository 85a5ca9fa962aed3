package io.dunlin.bench.queues;

import io.dunlin.bench.cases.Case;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one trial sends, named like {@code send-1KiB-16thr}. */
record Load(String name, Kind kind, int messageBytes, int threads) {
  /** The messages in each transaction, on both sides. */
  static final int BATCH = 100;

  static final List<String> STANDARD =
      List.of(
          "send-1KiB-1thr",
          "send-1KiB-16thr",
          "persistent-1KiB-16thr",
          "nonpersistent-1KiB-1thr",
          "transacted-1KiB-1thr",
          "durable-1KiB-16thr",
          "catchup-1KiB-16thr");

  private static final Pattern NAME = Pattern.compile("([a-z]+)-(\\d{1,6})(B|KiB)-(\\d{1,3})thr");

  enum Kind {
    /** Persistent sends with no consumer. Every other kind is timed to the last receipt. */
    SEND,
    PERSISTENT,
    NONPERSISTENT,
    TRANSACTED,
    DURABLE,
    /** Like {@code DURABLE}, but the subscriber is away while they are sent. */
    CATCHUP
  }

  static Load named(String name) {
    Matcher parts = NAME.matcher(name);
    if (parts.matches()) {
      int bytes = Integer.parseInt(parts.group(2)) * (parts.group(3).equals("B") ? 1 : 1024);
      int threads = Integer.parseInt(parts.group(4));
      for (Kind kind : Kind.values()) {
        if (kind.name().toLowerCase(Locale.ROOT).equals(parts.group(1))
            && bytes >= Case.MIN_MESSAGE_BYTES
            && threads > 0) {
          return new Load(name, kind, bytes, threads);
        }
      }
    }
    throw new IllegalArgumentException(
        "no case is named '" + name + "'; name one like " + String.join(", ", STANDARD));
  }

  boolean isTopic() {
    return kind == Kind.DURABLE || kind == Kind.CATCHUP;
  }

  int batch() {
    return kind == Kind.TRANSACTED ? BATCH : 1;
  }
}
