package io.dunlin.core.stream;

import io.dunlin.core.base.RangeSet;
import io.dunlin.core.wire.WireWriter;
import java.util.Arrays;

/**
 * A sparse store of one byte stream, in 16 KiB pages. A page's array reaches from the start of the
 * page to a little past the last byte written there.
 *
 * <p>One thread calls it. A byte of an array that was lent is never written again, so a slice of
 * held bytes can be handed to another thread, and stays valid after any later write or discard.
 */
final class PagedBytes {
  private static final int PAGE_BITS = 14;
  static final int PAGE_BYTES = 1 << PAGE_BITS;
  private static final int LEAST_ARRAY_BYTES = 64;
  private static final int PAGE_OVERHEAD_BYTES = 64;
  private static final Page[] NO_PAGES = {};
  private static final byte[] NO_BYTES = {};

  private final SparePages spare;
  private final RangeSet held = new RangeSet();

  /** Sorted by number within [first, limit). Dropping the oldest pages only moves {@code first}. */
  private Page[] pages = NO_PAGES;

  private int first;
  private int limit;
  private int lastUsed;
  private long memoryBytes;

  private static final class Page {
    final long number;
    byte[] bytes = NO_BYTES;
    boolean lent;

    /** Spans what was discarded from this array, and may still be read through an old slice. */
    int discardedFrom = PAGE_BYTES;

    int discardedTo;

    Page(long number) {
      this.number = number;
    }
  }

  PagedBytes(SparePages spare) {
    this.spare = spare;
  }

  static int indexInPage(long offset) {
    return (int) (offset & (PAGE_BYTES - 1));
  }

  static int restOfPage(long offset) {
    return PAGE_BYTES - indexInPage(offset);
  }

  /** Stores the bytes that are not held yet, and returns how many those were. */
  int write(long offset, byte[] src, int from, int length) {
    long end = offset + length;
    int fresh = 0;
    if (held.isEmpty() || offset >= held.end(held.rangeCount() - 1)) {
      store(offset, src, from, length);
      fresh = length;
    } else {
      for (long at = held.runEnd(offset); at < end; at = held.runEnd(at)) {
        long nextHeld = held.next(at);
        int hole = (int) ((nextHeld < 0 ? end : Math.min(nextHeld, end)) - at);
        store(at, src, from + (int) (at - offset), hole);
        fresh += hole;
        at += hole;
      }
    }
    held.add(offset, end);
    return fresh;
  }

  /** Stores a header and a payload, at an offset past all that is held. */
  void append(long offset, WireWriter header, byte[] payload, int from, int length) {
    int total = header.size() + length;
    if (total <= restOfPage(offset)) {
      int index = indexInPage(offset);
      byte[] array = writable(offset >> PAGE_BITS, index, index + total);
      System.arraycopy(header.array(), 0, array, index, header.size());
      System.arraycopy(payload, from, array, index + header.size(), length);
    } else {
      store(offset, header.array(), 0, header.size());
      store(offset + header.size(), payload, from, length);
    }
    held.add(offset, offset + total);
  }

  /** Copies out bytes, all of which must be held. */
  void read(long offset, byte[] dst, int at, int length) {
    if (!held.containsAll(offset, offset + length)) {
      throw new IllegalStateException(length + " bytes at " + offset + " are not all held");
    }
    for (int done = 0; done < length; ) {
      long position = offset + done;
      int step = Math.min(length - done, restOfPage(position));
      System.arraycopy(page(position), indexInPage(position), dst, at + done, step);
      done += step;
    }
  }

  /** A live view, which callers must not change. */
  RangeSet held() {
    return held;
  }

  /** The array that holds a held offset, to be read before the next write or discard. */
  byte[] page(long offset) {
    return pageAt(offset).bytes;
  }

  /** Likewise, but to keep. Bytes written later may go to another array. */
  byte[] lend(long offset) {
    Page page = pageAt(offset);
    page.lent = true;
    return page.bytes;
  }

  private Page pageAt(long offset) {
    long number = offset >> PAGE_BITS;
    int slot = slotOf(number);
    if (slot == limit || pages[slot].number != number) {
      throw new IllegalStateException("offset " + offset + " is not held");
    }
    return pages[slot];
  }

  /** Forgets a range, and frees the pages that it leaves empty. */
  void discard(long from, long to) {
    long firstHeld = held.next(from);
    if (firstHeld < 0 || firstHeld >= to) {
      return;
    }
    held.remove(firstHeld, to);
    int dropFrom = slotOf(firstHeld >> PAGE_BITS);
    int dropTo = slotOf(((to - 1) >> PAGE_BITS) + 1);
    if (survives(pages[dropFrom], firstHeld, to)) {
      dropFrom++;
    }
    if (dropFrom < dropTo && survives(pages[dropTo - 1], firstHeld, to)) {
      dropTo--;
    }
    if (dropFrom < dropTo) {
      drop(dropFrom, dropTo);
    }
  }

  long memoryBytes() {
    return memoryBytes;
  }

  private void store(long offset, byte[] src, int from, int length) {
    for (int done = 0; done < length; ) {
      long position = offset + done;
      int index = indexInPage(position);
      int step = Math.min(length - done, PAGE_BYTES - index);
      byte[] array = writable(position >> PAGE_BITS, index, index + step);
      System.arraycopy(src, from + done, array, index, step);
      done += step;
    }
  }

  /**
   * The page's array, made or replaced as needed so that [from, to) is there and was never used.
   */
  private byte[] writable(long number, int from, int to) {
    int slot = slotOf(number);
    if (slot == limit || pages[slot].number != number) {
      slot = insert(slot, new Page(number));
    }
    Page page = pages[slot];
    int capacity = page.bytes.length;
    if (to > capacity) {
      // A stream that has run over from the page before is likely to fill this one too.
      boolean runsOn = slot > first && pages[slot - 1].number == number - 1;
      int wanted = Math.max(to, Math.max(2 * capacity, LEAST_ARRAY_BYTES));
      replaceArray(page, runsOn ? PAGE_BYTES : Math.min(wanted, PAGE_BYTES));
    } else if (from < page.discardedTo && to > page.discardedFrom) {
      replaceArray(page, capacity);
    }
    return page.bytes;
  }

  private void replaceArray(Page page, int capacity) {
    memoryBytes += capacity - page.bytes.length;
    byte[] array = capacity == PAGE_BYTES ? spare.take() : new byte[capacity];
    System.arraycopy(page.bytes, 0, array, 0, page.bytes.length);
    page.bytes = array;
    page.lent = false;
    page.discardedFrom = PAGE_BYTES;
    page.discardedTo = 0;
  }

  /** The slot of the first page with this number or a higher one. */
  private int slotOf(long number) {
    if (lastUsed >= first && lastUsed < limit && pages[lastUsed].number == number) {
      return lastUsed;
    }
    int low = first;
    int high = limit;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (pages[middle].number < number) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    lastUsed = low;
    return low;
  }

  /** Returns the slot that the page ends up in. */
  private int insert(int slot, Page page) {
    if (limit == pages.length) {
      pages = Arrays.copyOfRange(pages, first, first + 2 * (limit - first) + 2);
      slot -= first;
      limit -= first;
      first = 0;
    }
    System.arraycopy(pages, slot, pages, slot + 1, limit - slot);
    pages[slot] = page;
    limit++;
    memoryBytes += PAGE_OVERHEAD_BYTES;
    return slot;
  }

  /** Notes that a range was discarded from the page, and tells whether it still holds anything. */
  private boolean survives(Page page, long from, long to) {
    long start = page.number << PAGE_BITS;
    page.discardedFrom = (int) Math.min(page.discardedFrom, Math.max(from - start, 0));
    page.discardedTo = (int) Math.max(page.discardedTo, Math.min(to - start, PAGE_BYTES));
    return held.next(start) >> PAGE_BITS == page.number;
  }

  private void drop(int from, int to) {
    for (int slot = from; slot < to; slot++) {
      memoryBytes -= pages[slot].bytes.length + PAGE_OVERHEAD_BYTES;
      if (!pages[slot].lent) {
        spare.offer(pages[slot].bytes);
      }
    }
    if (from == first) {
      Arrays.fill(pages, from, to, null);
      first = to;
    } else {
      System.arraycopy(pages, to, pages, from, limit - to);
      Arrays.fill(pages, limit - (to - from), limit, null);
      limit -= to - from;
    }
    if (first == limit) {
      pages = NO_PAGES;
      first = 0;
      limit = 0;
    }
  }
}
