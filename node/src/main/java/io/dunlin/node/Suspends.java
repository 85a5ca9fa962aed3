package io.dunlin.node;

import java.util.function.LongSupplier;

/**
 * Measures how long the machine has slept, which {@code System.nanoTime} leaves out and the
 * kernel's uptime includes. The measure may fall short by two ticks of the uptime, and is never
 * over, so a voter that uses it ends no lease early.
 *
 * <p>Reading the uptime costs microseconds, so it is read when the wall clock moves against {@code
 * nanoTime}, as it does on waking, and each second besides. The wall clock decides nothing.
 */
final class Suspends {
  private static final long UPTIME_TICK_NANOS = 10_000_000;
  private static final long HINT_MILLIS = 4;
  private static final long RECHECK_NANOS = 1_000_000_000;
  private static final int FIRST_READINGS = 3;

  private final LongSupplier monotonicNanos;
  private final LongSupplier uptimeNanos;
  private final LongSupplier wallMillis;

  /** The most by which the uptime can have been ahead of the monotonic clock at the start. */
  private final long firstLeadNanos;

  private volatile long sleptNanos;
  private volatile long wallLeadMillis;
  private volatile long checkedAtNanos;

  /** The uptime is negative where it is not known, and then no sleep is seen. */
  Suspends(LongSupplier monotonicNanos, LongSupplier uptimeNanos, LongSupplier wallMillis) {
    this.monotonicNanos = monotonicNanos;
    this.uptimeNanos = uptimeNanos;
    this.wallMillis = wallMillis;
    long least = Long.MAX_VALUE;
    for (int i = 0; i < FIRST_READINGS; i++) {
      long before = monotonicNanos.getAsLong();
      long uptime = uptimeNanos.getAsLong();
      least = uptime < 0 ? least : Math.min(least, uptime + UPTIME_TICK_NANOS - before);
    }
    firstLeadNanos = least;
    checkedAtNanos = monotonicNanos.getAsLong() - RECHECK_NANOS;
  }

  static Suspends ofThisMachine() {
    return new Suspends(System::nanoTime, Boots::uptimeNanos, System::currentTimeMillis);
  }

  /** Since this was made. It never falls. */
  long sleptNanos() {
    long now = monotonicNanos.getAsLong();
    long wallLead = wallMillis.getAsLong() - now / 1_000_000;
    if (Math.abs(wallLead - wallLeadMillis) > HINT_MILLIS
        || now - checkedAtNanos >= RECHECK_NANOS) {
      measure(wallLead);
    }
    return sleptNanos;
  }

  /** The uptime at a reading of the monotonic clock, less sleep since; at most a tick too high. */
  long uptimeAt(long readingNanos) {
    return readingNanos + firstLeadNanos;
  }

  private synchronized void measure(long wallLead) {
    long uptime = uptimeNanos.getAsLong();
    long after = monotonicNanos.getAsLong();
    if (uptime >= 0 && firstLeadNanos != Long.MAX_VALUE) {
      sleptNanos = Math.max(sleptNanos, uptime - after - firstLeadNanos);
    }
    // Last, so that no thread passes over a sleep that is still being measured.
    wallLeadMillis = wallLead;
    checkedAtNanos = after;
  }
}
