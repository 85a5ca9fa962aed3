package io.dunlin.core.base;

import io.dunlin.core.base.Timers.Timer;
import java.util.SplittableRandom;
import java.util.function.LongConsumer;

/** What every mechanism of one node shares. */
public record Context(
    Timers timers, Counters counters, Troubles troubles, SplittableRandom random) {
  /** Gives a layer its own random source, so that a new draw in one leaves the others alone. */
  public Context fork() {
    return new Context(timers, counters, troubles, random.split());
  }

  public Timer timer(LongConsumer action) {
    return timers.create(action);
  }

  public void count(Counter counter) {
    counters.increment(counter);
  }

  /** A time from {@code least} to {@code most}, which keeps neighbours from acting in step. */
  public long jitter(long leastNanos, long mostNanos) {
    return random.nextLong(leastNanos, mostNanos + 1);
  }
}
