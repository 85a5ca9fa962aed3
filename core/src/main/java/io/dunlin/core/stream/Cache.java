package io.dunlin.core.stream;

import io.dunlin.core.base.RangeSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Bounds the memory of all copies of other nodes' streams. Each keeps a window ahead of every
 * reader and child, and a little history for neighbours to repair from. Under pressure the history
 * goes, and then the window shrinks; whatever that drops can be wanted again.
 */
final class Cache {
  private static final long LEAST_WINDOW = 4 << 10;

  private final long budgetBytes;
  private final long widestWindow;
  private final Set<Entry> entries = new LinkedHashSet<>();
  private long window;
  private long totalBytes;
  private long squeezeAbove;

  Cache(long budgetBytes) {
    this.budgetBytes = budgetBytes;
    this.widestWindow =
        Math.max(LEAST_WINDOW, Math.min(2L * Pace.LONGEST_LEAD_BYTES, budgetBytes / 2));
    this.window = widestWindow;
    this.squeezeAbove = budgetBytes;
  }

  Entry entry(Stream stream) {
    Entry entry = new Entry(stream);
    entries.add(entry);
    return entry;
  }

  /** The end of the window that starts here. It moves in steps, so that wants seldom change. */
  long limit(long start) {
    long step = window / 4;
    return start / step * step + window;
  }

  /** Widens the window again, if the pressure has passed. */
  void relax() {
    if (totalBytes < budgetBytes / 3 && window < widestWindow) {
      setWindow(Math.min(widestWindow, 2 * window));
      squeezeAbove = budgetBytes;
    }
  }

  private void squeeze() {
    entries.forEach(Entry::trim);
    if (isTight()) {
      entries.forEach(Entry::dropHistory);
    }
    while (isTight() && window > LEAST_WINDOW) {
      setWindow(Math.max(LEAST_WINDOW, window / 2));
      entries.forEach(Entry::dropHistory);
    }
    squeezeAbove = Math.max(budgetBytes, totalBytes + budgetBytes / 8);
  }

  private boolean isTight() {
    return totalBytes > budgetBytes * 3 / 4;
  }

  private void setWindow(long bytes) {
    window = bytes;
    entries.forEach(entry -> entry.stream.supply().onDemandChanged());
  }

  /** One copy's share. */
  final class Entry {
    private final Stream stream;
    private long bytes;
    private long bytesAtTrim;
    private long headAtAgeing;

    private Entry(Stream stream) {
      this.stream = stream;
    }

    /** The windows of all readers and children, held or not. */
    RangeSet demand() {
      RangeSet demand = new RangeSet();
      for (Reader reader : stream.readers()) {
        demand.add(reader.offset(), reader.usefulUpTo(limit(reader.offset())));
      }
      for (Feed feed : stream.feeds()) {
        if (!feed.owed().isEmpty()) {
          RangeSet owed = feed.owed().copy();
          owed.remove(limit(owed.start(0)), Long.MAX_VALUE);
          demand.addAll(owed);
        }
      }
      return demand;
    }

    void onGrew() {
      recount();
      if (bytes - bytesAtTrim > window / 16) {
        trim();
      }
      if (totalBytes > squeezeAbove) {
        squeeze();
      }
    }

    /** Drops what was already here last time, and says whether the copy is now of no use. */
    boolean age() {
      keepOnly(headAtAgeing);
      headAtAgeing = stream.head();
      return stream.held().isEmpty()
          && demand().isEmpty()
          && stream.readers().isEmpty()
          && !stream.isWatched();
    }

    void close() {
      entries.remove(this);
      totalBytes -= bytes;
      bytes = 0;
    }

    private void trim() {
      keepOnly(stream.head() - window / 4);
    }

    private void dropHistory() {
      keepOnly(stream.head());
    }

    /** Keeps what is in demand, and all from an offset on. */
    private void keepOnly(long historyFrom) {
      RangeSet unneeded = stream.held().copy();
      unneeded.remove(Math.max(0, historyFrom), Long.MAX_VALUE);
      unneeded.removeAll(demand());
      for (int i = 0; i < unneeded.rangeCount(); i++) {
        stream.bytes().discard(unneeded.start(i), unneeded.end(i));
      }
      recount();
      bytesAtTrim = bytes;
    }

    private void recount() {
      totalBytes += stream.bytes().memoryBytes() - bytes;
      bytes = stream.bytes().memoryBytes();
    }
  }
}
