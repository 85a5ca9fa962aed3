package io.dunlin.sim.disk;

import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sparse bytes. Those never written show what lies beneath, or else zeros. */
final class Pages {
  private static final int PAGE_BYTES = 4096;

  private final NavigableMap<Long, byte[]> pages = new TreeMap<>();
  private final @Nullable Pages beneath;

  Pages(@Nullable Pages beneath) {
    this.beneath = beneath;
  }

  void read(long offset, byte[] into, int at, int length) {
    for (int done = 0; done < length; ) {
      int from = (int) ((offset + done) % PAGE_BYTES);
      int size = Math.min(length - done, PAGE_BYTES - from);
      byte[] page = pages.get((offset + done) / PAGE_BYTES);
      if (page != null) {
        System.arraycopy(page, from, into, at + done, size);
      } else if (beneath != null) {
        beneath.read(offset + done, into, at + done, size);
      } else {
        Arrays.fill(into, at + done, at + done + size, (byte) 0);
      }
      done += size;
    }
  }

  void write(long offset, byte[] bytes, int at, int length) {
    for (int done = 0; done < length; ) {
      int from = (int) ((offset + done) % PAGE_BYTES);
      int size = Math.min(length - done, PAGE_BYTES - from);
      byte[] page = pages.computeIfAbsent((offset + done) / PAGE_BYTES, this::load);
      System.arraycopy(bytes, at + done, page, from, size);
      done += size;
    }
  }

  void clear() {
    pages.clear();
  }

  private byte[] load(long number) {
    byte[] page = new byte[PAGE_BYTES];
    if (beneath != null) {
      beneath.read(number * PAGE_BYTES, page, 0, PAGE_BYTES);
    }
    return page;
  }
}
