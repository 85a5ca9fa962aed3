package io.dunlin.core.stream;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the values whose patterns match a topic. Literal patterns cost one look-up in all; each
 * distinct wildcard pattern is tried in turn. Every {@link #add} counts, even of an equal pair.
 */
public final class PatternIndex<T> {
  private final Map<String, List<T>> literals = new LinkedHashMap<>();
  private final Map<String, List<T>> wildcards = new LinkedHashMap<>();

  public void add(String pattern, T value) {
    tableOf(pattern).computeIfAbsent(pattern, unused -> new ArrayList<>(1)).add(value);
  }

  /** Undoes one {@link #add} of this pair, if there was one. */
  public void remove(String pattern, T value) {
    Map<String, List<T>> table = tableOf(pattern);
    List<T> values = table.get(pattern);
    if (values != null && values.remove(value) && values.isEmpty()) {
      table.remove(pattern);
    }
  }

  /** A fresh list: the literal pattern's values, then each wildcard pattern's, oldest first. */
  public List<T> matching(String topic) {
    List<T> exact = literals.get(topic);
    List<T> found = exact == null ? new ArrayList<>() : new ArrayList<>(exact);
    for (Map.Entry<String, List<T>> entry : wildcards.entrySet()) {
      if (Topics.matches(entry.getKey(), topic)) {
        found.addAll(entry.getValue());
      }
    }
    return found;
  }

  private Map<String, List<T>> tableOf(String pattern) {
    return Topics.isLiteral(pattern) ? literals : wildcards;
  }
}
