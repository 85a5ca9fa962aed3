package io.dunlin.core.stream;

import java.util.List;

/** A topic filter's way from a publisher to a subscriber. */
public final class Filters {
  private Filters() {}

  public static boolean passes(String pattern, String topic) {
    return TopicFilter.decode(TopicFilter.of(List.of(topic), 1).encode()).mayMatch(pattern);
  }
}
