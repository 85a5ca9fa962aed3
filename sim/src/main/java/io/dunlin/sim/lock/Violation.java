package io.dunlin.sim.lock;

/** A broken promise, with the attempts that show it. */
public record Violation(Promise promise, String evidence) {
  /** What {@link LockChecker} holds a history to. */
  public enum Promise {
    EXCLUSION,
    FENCING,
    FAIRNESS,
    PROGRESS
  }

  @Override
  public String toString() {
    return promise + ": " + evidence;
  }
}
