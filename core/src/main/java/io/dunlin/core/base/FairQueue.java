package io.dunlin.core.base;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Higher priorities first, and turns within one priority. */
public final class FairQueue<T> {
  private final NavigableMap<Integer, ArrayDeque<T>> levels =
      new TreeMap<>(Collections.reverseOrder());
  private @Nullable ArrayDeque<T> highest;

  public void add(int priority, T item) {
    levels.computeIfAbsent(priority, unused -> new ArrayDeque<>()).add(item);
    findHighest();
  }

  public @Nullable T peek() {
    return highest == null ? null : highest.peek();
  }

  public @Nullable T poll() {
    if (highest == null) {
      return null;
    }
    T item = highest.poll();
    if (highest.isEmpty()) {
      findHighest();
    }
    return item;
  }

  /** Sends the first item to the back of its priority. */
  public void rotate() {
    if (highest != null) {
      highest.add(highest.remove());
    }
  }

  private void findHighest() {
    highest = null;
    for (ArrayDeque<T> level : levels.values()) {
      if (!level.isEmpty()) {
        highest = level;
        return;
      }
    }
  }
}
