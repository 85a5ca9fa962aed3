package io.dunlin.core.queue;

import io.dunlin.core.post.Session;
import io.dunlin.core.queue.LeaseLetters.Flag;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Keeps, for each queue, the sessions that have turned a flag on. */
final class SessionSets {
  private SessionSets() {}

  /** Says whether that changed anything. */
  static boolean update(Map<String, Set<Session>> byQueue, Flag flag, Session session) {
    Set<Session> sessions = byQueue.computeIfAbsent(flag.queue(), unused -> new LinkedHashSet<>());
    boolean changed = flag.on() ? sessions.add(session) : sessions.remove(session);
    if (sessions.isEmpty()) {
      byQueue.remove(flag.queue());
    }
    return changed;
  }
}
