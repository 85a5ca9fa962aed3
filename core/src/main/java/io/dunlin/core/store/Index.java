package io.dunlin.core.store;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where each live record lies in the log, in about 17 bytes of heap however sparse the ids. */
final class Index {
  /** The position of a live record whose bytes were damaged. It is after every other. */
  static final long LOST = (1L << 56) - 1;

  record Entry(long id, int kind, long position, int length) {
    long frameBytes() {
      return Header.BYTES + (long) length;
    }
  }

  private final NavigableMap<Long, IndexPage> pages = new TreeMap<>();

  /** Records are added at the end while old ones are read, so each place has its shortcut. */
  private @Nullable IndexPage last;

  private @Nullable IndexPage recent;
  private long count;
  private long bytes;
  private int longest;

  long count() {
    return count;
  }

  /** What the live records take in the log. */
  long bytes() {
    return bytes;
  }

  /** No live record is longer. It falls only in {@link #oldestPosition}. */
  int longestLength() {
    return longest;
  }

  @Nullable Entry get(long id) {
    IndexPage page = pageOf(id);
    int slot = page == null ? -1 : page.find(id);
    return page == null || slot < 0 ? null : entry(page, slot);
  }

  /** Adds a record, or moves it. */
  void put(long id, int kind, long position, int length) {
    IndexPage page = pageOf(id);
    int slot = page == null ? -1 : page.find(id);
    if (page == null || !page.spans(id) || ~slot == IndexPage.CAPACITY) {
      page = addPage(id);
      slot = ~0;
    } else if (slot < 0 && page.size() == IndexPage.CAPACITY) {
      int middle = IndexPage.CAPACITY / 2;
      page.moveTo(addPage(page.id(middle)), middle);
      put(id, kind, position, length);
      return;
    }
    if (slot < 0) {
      slot = ~slot;
      page.insert(slot);
      count++;
      bytes += Header.BYTES;
    } else {
      bytes -= page.length(slot);
    }
    page.set(slot, id, kind, position, length);
    bytes += length;
    longest = Math.max(longest, length);
  }

  /** Says whether the record was there. */
  boolean remove(long id) {
    IndexPage page = pageOf(id);
    int slot = page == null ? -1 : page.find(id);
    if (page == null || slot < 0) {
      return false;
    }
    count--;
    bytes -= Header.BYTES + page.length(slot);
    page.remove(slot);
    if (page.size() == 0) {
      removePage(page);
    } else if (page.size() < IndexPage.CAPACITY / 4) {
      merge(page, pages.higherEntry(page.base()));
      Map.Entry<Long, IndexPage> before = pages.lowerEntry(page.base());
      if (before != null) {
        merge(before.getValue(), pages.higherEntry(before.getKey()));
      }
    }
    return true;
  }

  /** Where the first live record lies, or {@link #LOST}. It takes a look at every page. */
  long oldestPosition() {
    long oldest = LOST;
    longest = 0;
    for (IndexPage page : pages.values()) {
      oldest = Math.min(oldest, page.oldestPosition());
      longest = Math.max(longest, page.longestLength());
    }
    return oldest;
  }

  /** The record with the least id above a given one, of those that lie before a position. */
  @Nullable Entry nextBefore(long position, long afterId) {
    for (IndexPage page : pagesFrom(afterId)) {
      // The page in progress keeps changing, and is not worth a survey each time.
      if (page.base() <= afterId || page.oldestPosition() < position) {
        for (int slot = slotAfter(page, afterId); slot < page.size(); slot++) {
          if (page.position(slot) < position) {
            return entry(page, slot);
          }
        }
      }
    }
    return null;
  }

  /** The record with the least id above a given one, of those of a kind. */
  @Nullable Entry nextOfKind(int kind, long afterId) {
    for (IndexPage page = firstPageFrom(afterId); page != null; page = pageAfter(page)) {
      for (int slot = slotAfter(page, afterId); slot < page.size(); slot++) {
        if (page.kind(slot) == kind) {
          recent = page;
          return entry(page, slot);
        }
      }
    }
    return null;
  }

  private Iterable<IndexPage> pagesFrom(long id) {
    IndexPage page = pageOf(id);
    return pages.tailMap(page == null ? id : page.base()).values();
  }

  private @Nullable IndexPage firstPageFrom(long id) {
    IndexPage page = pageOf(id);
    return page != null ? page : valueOf(pages.firstEntry());
  }

  private @Nullable IndexPage pageAfter(IndexPage page) {
    return valueOf(pages.higherEntry(page.base()));
  }

  private @Nullable IndexPage pageOf(long id) {
    if (last != null && id >= last.base()) {
      return last;
    }
    IndexPage page = recent;
    if (page == null || id < page.base() || page.size() == 0 || id > page.id(page.size() - 1)) {
      page = valueOf(pages.floorEntry(id));
      recent = page;
    }
    return page;
  }

  private void merge(IndexPage page, Map.@Nullable Entry<Long, IndexPage> following) {
    IndexPage next = valueOf(following);
    if (next != null
        && page.size() + next.size() <= IndexPage.CAPACITY * 3 / 4
        && page.spans(next.id(next.size() - 1))) {
      next.moveTo(page, 0);
      removePage(next);
    }
  }

  private IndexPage addPage(long base) {
    IndexPage page = new IndexPage(base);
    pages.put(base, page);
    last = valueOf(pages.lastEntry());
    return page;
  }

  private void removePage(IndexPage page) {
    pages.remove(page.base());
    last = valueOf(pages.lastEntry());
    recent = null;
  }

  private static int slotAfter(IndexPage page, long id) {
    int slot = page.find(id);
    return slot < 0 ? ~slot : slot + 1;
  }

  private static Entry entry(IndexPage page, int slot) {
    return new Entry(page.id(slot), page.kind(slot), page.position(slot), page.length(slot));
  }

  private static @Nullable IndexPage valueOf(Map.@Nullable Entry<Long, IndexPage> entry) {
    return entry == null ? null : entry.getValue();
  }
}
