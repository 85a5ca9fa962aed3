package io.dunlin.core.stream;

import java.util.function.LongSupplier;

/**
 * The time that a new stream allows for existing subscribers to answer. It is longer where airtime
 * is scarce, and stretches to at most double while neighbours or subscribers are still turning up.
 */
final class Discovery {
  private static final int SCARCE_SLOWDOWN = 3;

  private final Environment environment;
  private final LongSupplier lastNewsAt;
  private final long openedAt;
  private boolean over;

  Discovery(Environment environment, LongSupplier lastNewsAt, long now) {
    this.environment = environment;
    this.lastNewsAt = lastNewsAt;
    this.openedAt = now;
  }

  boolean isOver(long now) {
    over = over || now >= endsAt(now);
    return over;
  }

  /** When it will be over, unless there is more news. */
  long endsAt(long now) {
    long span = environment.settings().discoveryNanos();
    span *= environment.links().isScarce(now) ? SCARCE_SLOWDOWN : 1;
    long quietAt = Math.min(lastNewsAt.getAsLong() + span / 2, openedAt + 2 * span);
    return Math.max(openedAt + span, quietAt);
  }
}
