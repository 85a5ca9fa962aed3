package io.dunlin.cli.demo;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks that exactly the expected texts arrive: each once, unaltered and in order. Thread-safe.
 */
final class Arrivals {
  private final int expected;
  private int inOrder;
  private long lastNanos;
  private long longestPauseNanos;
  private @Nullable String fault;

  Arrivals(int expected) {
    this.expected = expected;
  }

  /** What message {@code number}, counted from 1, must say. */
  static String text(int number) {
    return "reading " + number + ": depth " + (number * 7919L % 4001) + " cm";
  }

  synchronized void onMessage(@Nullable String text, long nowNanos) {
    if (inOrder == expected) {
      onFault("'" + text + "' arrived after the last message");
    } else if (!text(inOrder + 1).equals(text)) {
      onFault("'" + text + "' arrived in place of '" + text(inOrder + 1) + "'");
    } else if (fault == null) {
      if (inOrder++ > 0) {
        longestPauseNanos = Math.max(longestPauseNanos, nowNanos - lastNanos);
      }
      lastNanos = nowNanos;
    }
  }

  synchronized void onFault(String description) {
    if (fault == null) {
      fault = description;
    }
  }

  /** How many messages arrived before anything went wrong. */
  synchronized int inOrder() {
    return inOrder;
  }

  synchronized long longestPauseNanos() {
    return longestPauseNanos;
  }

  synchronized boolean settled() {
    return fault != null || inOrder == expected;
  }

  /** Why the run has failed, if it ends now. */
  synchronized Optional<String> failure() {
    if (fault == null && inOrder < expected) {
      return Optional.of("only " + inOrder + " of " + expected + " messages arrived in time");
    }
    return Optional.ofNullable(fault);
  }
}
