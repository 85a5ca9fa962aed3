package io.dunlin.core.stream;

import io.dunlin.core.base.Nanos;
import java.util.ArrayDeque;

/**
 * Arrays of pages that were dropped, to be filled again. A busy log outlives a collection of the
 * young heap, so with new arrays the collector would copy all of it each time, and grow the heap to
 * gigabytes to do that less often.
 */
final class SparePages {
  private final ArrayDeque<byte[]> spare = new ArrayDeque<>();
  private final long mostPages;
  private int taken;
  private long trimmedAt = Nanos.LONG_AGO;

  SparePages(long mostBytes) {
    mostPages = mostBytes / PagedBytes.PAGE_BYTES;
  }

  /** A whole page, which may hold anything. */
  byte[] take() {
    taken++;
    return spare.isEmpty() ? new byte[PagedBytes.PAGE_BYTES] : spare.removeLast();
  }

  /** Takes an array that nobody will read again. */
  void offer(byte[] array) {
    if (array.length == PagedBytes.PAGE_BYTES && spare.size() < mostPages) {
      spare.add(array);
    }
  }

  /** Keeps no more than were taken in the last second or so, so that a quiet node holds none. */
  void trim(long now) {
    if (now - trimmedAt < Nanos.SECOND) {
      return;
    }
    trimmedAt = now;
    while (spare.size() > taken) {
      spare.removeLast();
    }
    taken = 0;
  }
}
