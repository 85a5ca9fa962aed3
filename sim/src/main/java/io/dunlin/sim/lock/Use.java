package io.dunlin.sim.lock;

import io.dunlin.core.lock.Fence;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.lock.Protocol;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One attempt's part in the history of one of its locks. */
record Use(Attempt attempt, int index) {
  static Collection<List<Use>> byLock(List<Attempt> history) {
    Map<String, List<Use>> uses = new LinkedHashMap<>();
    for (Attempt attempt : history) {
      for (int index = 0; index < attempt.request().locks().size(); index++) {
        Use use = new Use(attempt, index);
        uses.computeIfAbsent(use.lock().name(), name -> new ArrayList<>()).add(use);
      }
    }
    return uses.values();
  }

  LockSpec lock() {
    return attempt.request().locks().get(index);
  }

  Fence fence() {
    return attempt.fences().get(index);
  }

  boolean isSemaphore() {
    return lock().permits() > 1;
  }

  boolean sharesGroupWith(Use other) {
    return !lock().group().isEmpty() && lock().group().equals(other.lock().group());
  }

  /** The walk has no slots and no turns, so it fences only a mutex. */
  boolean isFenced() {
    return !isWalk() || (!isSemaphore() && lock().group().isEmpty());
  }

  boolean isWalk() {
    return attempt.request().protocol() == Protocol.WALK;
  }

  @Override
  public String toString() {
    return attempt.toString();
  }
}
