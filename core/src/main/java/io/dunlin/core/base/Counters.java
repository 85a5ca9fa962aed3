package io.dunlin.core.base;

/** One node's totals since it started. */
public final class Counters {
  private final long[] totals = new long[Counter.values().length];

  public void increment(Counter counter) {
    add(counter, 1);
  }

  @SuppressWarnings("EnumOrdinal") // Only an array index, never stored or sent.
  public void add(Counter counter, long amount) {
    totals[counter.ordinal()] += amount;
  }

  @SuppressWarnings("EnumOrdinal")
  public long get(Counter counter) {
    return totals[counter.ordinal()];
  }
}
