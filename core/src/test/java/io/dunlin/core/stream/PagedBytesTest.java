package io.dunlin.core.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.dunlin.core.Seeds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PagedBytesTest {
  private static final int PAGE = 16 * 1024;
  private static final int PAGES = 8;
  private static final int SPAN = PAGES * PAGE;

  private final PagedBytes store = new PagedBytes(new SparePages(4 * PAGE));

  @Test
  void keepsTheFirstBytesWrittenAndNeverChangesASlice() {
    Seeds.forEach(
        60,
        random -> {
          Trial trial = new Trial(random);
          for (int step = 0; step < 60; step++) {
            if (random.nextInt(3) == 0) {
              trial.discard();
            } else {
              trial.write();
            }
            trial.check();
          }
          trial.slices.forEach(Runnable::run);
          trial.store.discard(0, Long.MAX_VALUE);
          assertEquals(0, trial.store.memoryBytes());
        });
  }

  @Test
  void aShortStreamIsSmall() {
    store.write(0, new byte[100], 0, 100);
    assertThat(store.memoryBytes()).isBetween(100L, 300L);
  }

  @Test
  void farApartOffsetsCostOnlyTheirPages() {
    for (int shift = 62; shift >= 20; shift--) {
      store.write(1L << shift, new byte[] {(byte) shift}, 0, 1);
    }
    assertThat(store.memoryBytes()).isLessThan(43 * 200);
    store.discard(0, 1L << 40);
    store.discard((1L << 40) + 1, Long.MAX_VALUE);
    assertThat(store.page(1L << 40)[0]).isEqualTo((byte) 40);
    assertThat(store.memoryBytes()).isLessThan(200);
  }

  @Test
  void aSlidingWindowStaysBounded() {
    byte[] chunk = new byte[1000];
    for (long offset = 0; offset < 5_000_000; offset += chunk.length) {
      store.write(offset, chunk, 0, chunk.length);
      store.discard(0, offset - 3 * PAGE);
      assertThat(store.memoryBytes()).isLessThan(6 * PAGE);
    }
  }

  @Test
  void aSlidingWindowReusesThePagesThatItHasNotLent() {
    Set<byte[]> arrays = Collections.newSetFromMap(new IdentityHashMap<>());
    for (long offset = 0; offset < 100 * PAGE; offset += PAGE) {
      store.write(offset, new byte[PAGE], 0, PAGE);
      arrays.add(offset % (10 * PAGE) == 0 ? store.lend(offset) : store.page(offset));
      store.discard(0, offset);
    }
    assertThat(arrays.size()).isBetween(10, 13);
  }

  @Test
  void readingAHoleIsABug() {
    store.write(0, new byte[10], 0, 10);
    assertThatIllegalStateException().isThrownBy(() -> store.read(5, new byte[6], 0, 6));
    assertThatIllegalStateException().isThrownBy(() -> store.page(PAGE));
  }

  /** The store beside a flat array. */
  private static final class Trial {
    final PagedBytes store = new PagedBytes(new SparePages(4 * PAGE));
    final List<Runnable> slices = new ArrayList<>();
    final byte[] content = new byte[SPAN];
    final BitSet held = new BitSet();
    final Random random;
    final long base;

    Trial(Random random) {
      this.random = random;
      base = random.nextBoolean() ? 0 : 1L << 55;
    }

    void write() {
      int from = random.nextInt(4) == 0 ? held.length() : position();
      int length = Math.min(SPAN - from, random.nextInt(random.nextBoolean() ? 200 : 2 * PAGE));
      byte[] source = Seeds.bytes(random, 3 + length);
      int fresh = 0;
      for (int i = 0; i < length; i++) {
        if (!held.get(from + i)) {
          content[from + i] = source[3 + i];
          fresh++;
        }
      }
      held.set(from, from + length);
      assertEquals(fresh, store.write(base + from, source, 3, length));
      if (length > 0 && random.nextBoolean()) {
        byte[] page = store.lend(base + from);
        int index = PagedBytes.indexInPage(base + from);
        int size = Math.min(length, PagedBytes.restOfPage(base + from));
        byte[] expected = Arrays.copyOfRange(content, from, from + size);
        slices.add(
            () -> assertArrayEquals(expected, Arrays.copyOfRange(page, index, index + size)));
      }
    }

    void discard() {
      int from = position();
      int to = position();
      store.discard(base + from, to == SPAN ? Long.MAX_VALUE : base + to);
      held.clear(from, Math.max(from, to));
    }

    void check() {
      assertEquals(held.cardinality(), store.held().size());
      for (int at = held.nextSetBit(0); at >= 0; at = held.nextSetBit(held.nextClearBit(at))) {
        int end = held.nextClearBit(at);
        byte[] read = new byte[1 + end - at];
        store.read(base + at, read, 1, end - at);
        assertEquals(-1, Arrays.mismatch(content, at, end, read, 1, read.length));
      }
      long pagesInUse = 0;
      for (int start = 0; start < SPAN; start += PAGE) {
        pagesInUse += held.get(start, start + PAGE).isEmpty() ? 0 : 1;
      }
      assertThat(store.memoryBytes()).isBetween(store.held().size(), pagesInUse * (PAGE + 100));
    }

    /** Often at or beside the edge of a page. */
    private int position() {
      int nearEdge = random.nextInt(PAGES + 1) * PAGE + random.nextInt(3) - 1;
      return random.nextBoolean() ? random.nextInt(SPAN) : Math.max(0, Math.min(SPAN, nearEdge));
    }
  }
}
