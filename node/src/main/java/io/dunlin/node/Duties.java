package io.dunlin.node;

import io.dunlin.core.Engine;
import io.dunlin.core.queue.Backlog;
import java.util.HashSet;
import java.util.Set;

/**
 * What a store holds that other nodes may need, at one moment.
 *
 * @param owed whether it has messages, or answers, for them
 * @param backfill whether it has topic messages that a subscription may yet turn up for
 * @param subscriptions the stored subscriptions that it has heard of
 */
record Duties(boolean owed, boolean backfill, Set<String> subscriptions) {
  /** For the loop. */
  static Duties of(Engine engine) {
    Set<String> subscriptions = new HashSet<>();
    for (Backlog backlog : engine.queues().backlogs()) {
      if (!backlog.pattern().isEmpty()) {
        subscriptions.add(backlog.name() + " to " + backlog.pattern());
      }
    }
    return new Duties(
        engine.queues().hasObligations(), engine.queues().hasBackfill(), subscriptions);
  }

  /** Whether, backfill apart, a store that knows these subscriptions can stand in for it. */
  boolean areCoveredBy(Set<String> known) {
    return !owed && known.containsAll(subscriptions);
  }
}
