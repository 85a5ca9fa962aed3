package io.dunlin.core.queue;

import io.dunlin.core.queue.Entry.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Entries in the order of a rising key. Those that are gone are cleared out in batches. */
final class Lane<E extends Entry> {
  private final ToLongFunction<E> key;
  private final ArrayList<E> entries = new ArrayList<>();
  private int head;
  private int live;
  private int lastFound;

  Lane(ToLongFunction<E> key) {
    this.key = key;
  }

  void add(E entry) {
    entries.add(entry);
    live++;
  }

  /** Restores the order, after entries were added in another. */
  void sort() {
    entries.sort(Comparator.comparingLong(key));
    head = 0;
  }

  void onEntryGone() {
    live--;
    while (head < entries.size() && entries.get(head).is(State.GONE)) {
      head++;
    }
    if (entries.size() > 2 * live + 32) {
      entries.removeIf(entry -> entry.is(State.GONE));
      entries.trimToSize();
      head = 0;
    }
  }

  /**
   * The first live entry whose key is at least this. Going through them in turn needs no search.
   */
  @Nullable E firstFrom(long from) {
    for (int i = indexOf(from); i < entries.size(); i++) {
      if (!entries.get(i).is(State.GONE)) {
        lastFound = i;
        return entries.get(i);
      }
    }
    return null;
  }

  E last() {
    return entries.get(entries.size() - 1);
  }

  boolean isEmpty() {
    return live == 0;
  }

  Stream<E> stream() {
    return entries.stream().filter(entry -> !entry.is(State.GONE));
  }

  private int indexOf(long from) {
    int low = head;
    int high = entries.size();
    if (lastFound >= low && lastFound < high && keyAt(lastFound) < from) {
      low = lastFound + 1;
    }
    if (low == high || keyAt(low) >= from) {
      return low;
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (keyAt(middle) < from) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private long keyAt(int index) {
    return key.applyAsLong(entries.get(index));
  }
}
