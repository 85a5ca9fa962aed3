package io.dunlin.sim.swarm;

import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Collectors;

/** How often queue swarms came to the hard paths, so that a pass is known to mean something. */
final class Reach {
  enum Path {
    DELIVERY,
    REDELIVERY,
    DEAD_LETTER,
    /** Delivered by a node other than its sender's, to which it was handed over. */
    HANDED_OVER,
    /** Held for a subscription by a node that neither published nor reads it. */
    CARRYING,
    TWO_PHASE_COMMIT,
    SEVERAL_OWNERS,
    REFUSED,
    UNKNOWN,
    FULL_OR_BUSY,
    CRASH_OF_GIVER,
    CRASH_OF_TAKER,
    CRASH_OF_VOTER,
    CRASH_OF_COORDINATOR,
    RESTART_WITH_PARCEL,
    RESTART_WITH_VOTE,
    STALE_DELIVERY
  }

  private final Map<Path, Long> events = new EnumMap<>(Path.class);
  private final Map<Path, Long> seeds = new EnumMap<>(Path.class);

  void count(Path path, long times) {
    if (times > 0) {
      events.merge(path, times, Long::sum);
    }
  }

  void countIf(Path path, boolean reached) {
    count(path, reached ? 1 : 0);
  }

  long of(Path path) {
    return events.getOrDefault(path, 0L);
  }

  void addSeed(Reach seed) {
    seed.events.forEach(this::count);
    seed.events.keySet().forEach(path -> seeds.merge(path, 1L, Long::sum));
  }

  @Override
  public String toString() {
    return events.entrySet().stream()
        .map(
            it ->
                "%s: %d in %d seeds".formatted(it.getKey(), it.getValue(), seeds.get(it.getKey())))
        .collect(Collectors.joining("\n"));
  }
}
