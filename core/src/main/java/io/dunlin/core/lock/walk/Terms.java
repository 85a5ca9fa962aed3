package io.dunlin.core.lock.walk;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The latest bid that this node has seen from each member, for the locks used most lately.
 *
 * <p>A bid for a semaphore needs only some members, and so could miss one that holds the lock under
 * another number of permits. Whoever saw that one's bid makes the walker go and ask it.
 */
final class Terms {
  private static final int MAX_LOCKS = 1024;

  private final Map<Long, Map<Integer, Bid>> byLock = new LinkedHashMap<>(16, 0.75f, true);

  void compare(Walker walker) {
    Bid bid = walker.bid;
    Map<Integer, Bid> latest = byLock.computeIfAbsent(bid.lock(), lock -> new LinkedHashMap<>());
    latest.merge(bid.member(), bid, (known, seen) -> seen.stamp() > known.stamp() ? seen : known);
    latest.values().removeIf(other -> other.permits() != bid.permits() && isOver(other, walker));
    for (Bid other : latest.values()) {
      if (other.permits() != bid.permits() && other.member() != bid.member()) {
        walker.required.set(other.member());
      }
    }
    if (byLock.size() > MAX_LOCKS) {
      byLock.remove(byLock.keySet().iterator().next());
    }
  }

  /** Its member would have objected to a younger bid, had it still been in force. */
  private static boolean isOver(Bid other, Walker walker) {
    return walker.permitted.get(other.member()) && other.rank() < walker.bid.rank();
  }
}
