package io.dunlin.core.base;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Higher priorities first, and turns within one priority. */
public final class FairQueue<T> {
  private final NavigableMap<Integer, ArrayDeque<T>> levels =
      new TreeMap<>(Collections.reverseOrder());
  private @Nullable ArrayDeque<T> highest;
  private int firstPriority = -1;

  /** The priority of the first item, or -1 if there is none. */
  public int firstPriority() {
    return firstPriority;
  }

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
    firstPriority = -1;
    for (Map.Entry<Integer, ArrayDeque<T>> level : levels.entrySet()) {
      if (!level.getValue().isEmpty()) {
        highest = level.getValue();
        firstPriority = level.getKey();
        return;
      }
    }
  }
}
