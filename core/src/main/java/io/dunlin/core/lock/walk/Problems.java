package io.dunlin.core.lock.walk;

import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockProblem.Kind;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.lock.walk.Walker.Objection;

/** What the walk tells a user when it cannot grant. */
final class Problems {
  static final LockProblem PINNED =
      new LockProblem(
          Kind.UNSUPPORTED,
          "the walk protocol cannot pin a lock: a holder that restarts forgets what it held, and no"
              + " operator can release it; use the coordinator protocol");

  static final LockProblem DISK_STALLED =
      new LockProblem(
          Kind.FULL,
          "the walk protocol cannot save its clock, because this node's disk is full or failing;"
              + " free some space, or mend the disk");

  private Problems() {}

  static LockProblem notInRoster(Roster roster, String name) {
    String cause;
    if (roster.size() == 0) {
      cause = "has none; give every node that takes part the same list of their names";
    } else if (roster.size() > Roster.MAX_MEMBERS) {
      cause =
          "has one of %d nodes, where the limit is %d; shorten it, or use the coordinator protocol"
              .formatted(roster.size(), Roster.MAX_MEMBERS);
    } else {
      cause =
          "is named '%s', which is not among %s; rename it, or add it on every node"
              .formatted(name, roster.names());
    }
    return new LockProblem(
        Kind.NOT_CONFIGURED, "the walk protocol needs a roster, and this node " + cause);
  }

  static LockProblem tooManyRequests(int limit) {
    return new LockProblem(
        Kind.FULL,
        "this node already holds or waits for %d locks by the walk protocol; release some first"
            .formatted(limit));
  }

  static LockProblem busy(LockSpec lock) {
    return new LockProblem(Kind.BUSY, "lock '" + lock.name() + "' is held or waited for");
  }

  static LockProblem silent(LockSpec lock, String members) {
    return new LockProblem(
        Kind.NO_QUORUM,
        ("no quorum for lock '%s': no answer from %s, and the walk protocol must count a silent node"
                + " as a holder; start or reconnect them, or use the coordinator protocol")
            .formatted(lock.name(), members));
  }

  static LockProblem of(Objection objection, LockSpec lock, Roster roster) {
    boolean aboutRoster = objection.permits() == Objection.OTHER_ROSTER;
    if (aboutRoster && objection.node().equals(roster.names().get(roster.self()))) {
      return new LockProblem(
          Kind.CONFLICTING_VOTERS,
          "another running node is also named '%s'; give each its own name in the roster"
              .formatted(objection.node()));
    }
    if (aboutRoster) {
      return new LockProblem(
          Kind.CONFLICTING_VOTERS,
          "node '%s' has another roster than this node's %s; give every node the same list"
              .formatted(objection.node(), roster.names()));
    }
    return new LockProblem(
        Kind.MISMATCHED_PERMITS,
        "node '%s' holds or waits for lock '%s' with permits %d, not %d; use the same number everywhere"
            .formatted(objection.node(), lock.name(), objection.permits(), lock.permits()));
  }
}
