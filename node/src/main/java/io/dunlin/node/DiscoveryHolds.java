package io.dunlin.node;

import io.dunlin.core.Engine;
import java.util.HashSet;
import java.util.Set;

/** Keeps discovery open while anyone knows of a neighbour yet to answer. For the loop. */
final class DiscoveryHolds {
  /** How long a starting node waits for one that is alive, but busy or stopped. */
  static final long PATIENCE_NANOS = 5_000_000_000L;

  private final EventLoop loop;
  private final Engine engine;
  private final Set<Object> holders = new HashSet<>();

  DiscoveryHolds(EventLoop loop, Engine engine) {
    this.loop = loop;
    this.engine = engine;
  }

  void set(Object holder, boolean held) {
    if (held ? holders.add(holder) : holders.remove(holder)) {
      engine.holdDiscovery(!holders.isEmpty(), loop.nowNanos());
    }
  }
}
