package io.dunlin.core.base;

import java.util.Arrays;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A mutable set of non-negative longs, as sorted half-open ranges that never touch. */
public final class RangeSet {
  private static final long[] NONE = {};

  /** Up to this many ranges are applied in place; more are merged in one pass, into a new array. */
  private static final int FEW_RANGES = 8;

  /**
   * Starts and ends alternate, so a value is held if an odd number of bounds are at or below it.
   */
  private long[] bounds = NONE;

  private int used;

  public void add(long from, long to) {
    if (from >= to) {
      return;
    }
    if (from < 0) {
      throw new IllegalArgumentException("negative range start: " + from);
    }
    if (used > 0 && bounds[used - 1] == from) {
      bounds[used - 1] = to;
    } else {
      assign(from, to, 1);
    }
  }

  public void remove(long from, long to) {
    if (from < to) {
      assign(from, to, 0);
    }
  }

  public void addAll(RangeSet other) {
    if (other.rangeCount() > FEW_RANGES) {
      merge(other, true, true, true);
      return;
    }
    for (int i = 0; i < other.used; i += 2) {
      add(other.bounds[i], other.bounds[i + 1]);
    }
  }

  public void removeAll(RangeSet other) {
    if (other.rangeCount() > FEW_RANGES) {
      merge(other, true, false, false);
      return;
    }
    // Backwards, so that it also works when other is this set.
    for (int i = other.used - 2; i >= 0; i -= 2) {
      remove(other.bounds[i], other.bounds[i + 1]);
    }
  }

  public void retainAll(RangeSet other) {
    if (other.rangeCount() > FEW_RANGES) {
      merge(other, false, true, false);
      return;
    }
    long gapStart = 0;
    for (int i = 0; i < other.used; i += 2) {
      remove(gapStart, other.bounds[i]);
      gapStart = other.bounds[i + 1];
    }
    remove(gapStart, Long.MAX_VALUE);
  }

  public void clear() {
    used = 0;
  }

  public boolean isEmpty() {
    return used == 0;
  }

  public int rangeCount() {
    return used >> 1;
  }

  public long start(int i) {
    return bounds[2 * checkRange(i)];
  }

  public long end(int i) {
    return bounds[2 * checkRange(i) + 1];
  }

  /** The total length of the ranges. */
  public long size() {
    long size = 0;
    for (int i = 0; i < used; i += 2) {
      size += bounds[i + 1] - bounds[i];
    }
    return size;
  }

  public boolean contains(long value) {
    return (boundsUpTo(value) & 1) == 1;
  }

  /** True also for an empty range. */
  public boolean containsAll(long from, long to) {
    return runEnd(from) >= to;
  }

  /** The end of the range that holds {@code at}, or {@code at} itself if it is not held. */
  public long runEnd(long at) {
    int i = boundsUpTo(at);
    return (i & 1) == 1 ? bounds[i] : at;
  }

  /** The start of the range that holds {@code at}, or {@code at} itself if it is not held. */
  public long runStart(long at) {
    int i = boundsUpTo(at);
    return (i & 1) == 1 ? bounds[i - 1] : at;
  }

  /** The least member at or above {@code from}, or -1. */
  public long next(long from) {
    int i = boundsUpTo(from);
    if ((i & 1) == 1) {
      return from;
    }
    return i < used ? bounds[i] : -1;
  }

  /** The least member of both sets, or -1. */
  public long firstCommon(RangeSet other) {
    long mine = next(0);
    while (mine >= 0) {
      long theirs = other.next(mine);
      if (theirs == mine || theirs < 0) {
        return theirs;
      }
      mine = next(theirs);
    }
    return -1;
  }

  public RangeSet copy() {
    RangeSet copy = new RangeSet();
    if (used > 0) {
      copy.bounds = Arrays.copyOf(bounds, used);
      copy.used = used;
    }
    return copy;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RangeSet set && Arrays.equals(bounds, 0, used, set.bounds, 0, set.used);
  }

  @Override
  public int hashCode() {
    int hash = 1;
    for (int i = 0; i < used; i++) {
      hash = 31 * hash + Long.hashCode(bounds[i]);
    }
    return hash;
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < used; i += 2) {
      text.add("[" + bounds[i] + "," + bounds[i + 1] + ")");
    }
    return text.toString();
  }

  private int checkRange(int i) {
    return Objects.checkIndex(i, rangeCount());
  }

  private int boundsUpTo(long value) {
    if (used == 2) { // A stream with no holes, which is asked about each message.
      return value < bounds[0] ? 0 : value < bounds[1] ? 1 : 2;
    }
    int found = Arrays.binarySearch(bounds, 0, used, value);
    return found >= 0 ? found + 1 : ~found;
  }

  /** Drops the bounds within [from, to], and puts one at each edge where membership changes. */
  private void assign(long from, long to, int held) {
    int found = Arrays.binarySearch(bounds, 0, used, from);
    int head = found >= 0 ? found : ~found;
    int tail = boundsUpTo(to);
    int startsHere = (head & 1) ^ held;
    int endsHere = (tail & 1) ^ held;
    int newTail = head + startsHere + endsHere;
    int newUsed = newTail + used - tail;
    if (newUsed > bounds.length) {
      bounds = Arrays.copyOf(bounds, Math.max(newUsed, 2 * bounds.length));
    }
    if (newTail != tail) {
      System.arraycopy(bounds, tail, bounds, newTail, used - tail);
    }
    if (startsHere == 1) {
      bounds[head] = from;
    }
    if (endsHere == 1) {
      bounds[newTail - 1] = to;
    }
    used = newUsed;
  }

  /** Sweeps both sets, keeping values by whether they are only here, in both or only there. */
  private void merge(RangeSet other, boolean keepMine, boolean keepCommon, boolean keepTheirs) {
    if (used == 0 && !keepTheirs) {
      return;
    }
    long[] merged = new long[used + other.used];
    int count = 0;
    int i = 0;
    int j = 0;
    while (i < used || j < other.used) {
      long mine = i < used ? bounds[i] : Long.MAX_VALUE;
      long theirs = j < other.used ? other.bounds[j] : Long.MAX_VALUE;
      if (i < used && mine <= theirs) {
        i++;
      }
      if (j < other.used && theirs <= mine) {
        j++;
      }
      boolean inTheirs = (j & 1) == 1;
      boolean keep = (i & 1) == 1 ? (inTheirs ? keepCommon : keepMine) : (inTheirs && keepTheirs);
      if (keep != ((count & 1) == 1)) {
        merged[count++] = Math.min(mine, theirs);
      }
    }
    bounds = count < merged.length / 4 ? Arrays.copyOf(merged, count) : merged;
    used = count;
  }
}
