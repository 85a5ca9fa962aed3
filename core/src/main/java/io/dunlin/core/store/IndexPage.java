package io.dunlin.core.store;

import java.util.Arrays;

/** Some entries of the {@link Index}, sorted by id, in two longs each. */
final class IndexPage {
  static final int CAPACITY = 128;

  private static final int LENGTH_BITS = 28;
  private static final long SPAN = 1L << (Long.SIZE - 1 - LENGTH_BITS);
  private static final int STEP = 8;

  private final long base;

  /** The id less the base, and the length; then the position and the kind. */
  private long[] entries = new long[2 * STEP];

  private int size;
  private boolean surveyed;
  private long oldest;
  private int longest;

  IndexPage(long base) {
    this.base = base;
  }

  /** No id here is lower. */
  long base() {
    return base;
  }

  int size() {
    return size;
  }

  boolean spans(long id) {
    return id - base < SPAN;
  }

  long id(int slot) {
    return base + (entries[2 * slot] >>> LENGTH_BITS);
  }

  int length(int slot) {
    return (int) entries[2 * slot] & Header.MAX_LENGTH;
  }

  long position(int slot) {
    return entries[2 * slot + 1] >>> 8;
  }

  int kind(int slot) {
    return (int) entries[2 * slot + 1] & 0xff;
  }

  /** The slot of an id, or else the complement of the slot that it would take. */
  int find(long id) {
    if (size == 0 || id > id(size - 1)) {
      return ~size;
    }
    int low = 0;
    int high = size - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (id(middle) < id) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return id(low) == id ? low : ~low;
  }

  void set(int slot, long id, int kind, long position, int length) {
    entries[2 * slot] = (id - base) << LENGTH_BITS | length;
    entries[2 * slot + 1] = position << 8 | kind;
    surveyed = false;
  }

  /** Opens a slot, which the caller must set. */
  void insert(int slot) {
    if (2 * size == entries.length) {
      entries = Arrays.copyOf(entries, 2 * Math.min(CAPACITY, size + Math.max(STEP, size / 2)));
    }
    System.arraycopy(entries, 2 * slot, entries, 2 * slot + 2, 2 * (size++ - slot));
  }

  void remove(int slot) {
    System.arraycopy(entries, 2 * slot + 2, entries, 2 * slot, 2 * (--size - slot));
    shrink();
  }

  /** Moves the entries from a slot onward to the end of another page. */
  void moveTo(IndexPage other, int fromSlot) {
    for (int slot = fromSlot; slot < size; slot++) {
      other.insert(other.size);
      other.set(other.size - 1, id(slot), kind(slot), position(slot), length(slot));
    }
    size = fromSlot;
    shrink();
  }

  private void shrink() {
    surveyed = false;
    if (entries.length > 3 * size + 2 * STEP) {
      entries = Arrays.copyOf(entries, 2 * size);
    }
  }

  long oldestPosition() {
    survey();
    return oldest;
  }

  int longestLength() {
    survey();
    return longest;
  }

  private void survey() {
    if (!surveyed) {
      surveyed = true;
      oldest = Index.LOST;
      longest = 0;
      for (int slot = 0; slot < size; slot++) {
        oldest = Math.min(oldest, position(slot));
        longest = Math.max(longest, length(slot));
      }
    }
  }
}
