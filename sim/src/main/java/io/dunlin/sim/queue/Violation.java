package io.dunlin.sim.queue;

/** A broken promise, with the events that show it. */
public record Violation(Promise promise, String evidence) {
  /** What {@link QueueChecker} holds a history to. */
  public enum Promise {
    /** A persistent message whose send completed is consumed, or becomes a dead letter. */
    KEPT,
    /** At most one acknowledgement of a message is accepted. */
    ONCE,
    /** No lease follows the one whose acknowledgement is accepted. */
    FINAL,
    /** At most one delivery of a message is not flagged as a repeat. */
    FLAGGED,
    /** No message comes out of a lease that a later one has replaced. */
    FRESH,
    /** A commit has all of its effects, or none. */
    ATOMIC,
    /** A sole consumer first gets each producer's messages of one priority and mode in order. */
    ORDER,
    /** No message is delivered before its delay, or after its time to live. */
    TIMELY,
    /** A consumer gets only what its destination and selector take. */
    SELECTED
  }

  @Override
  public String toString() {
    return promise + ": " + evidence;
  }
}
