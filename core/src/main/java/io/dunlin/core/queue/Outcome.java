package io.dunlin.core.queue;

/**
 * How a request ended.
 *
 * @param reason unless it is done, one line with the cause and the next step
 */
public record Outcome(Status status, String reason) {
  public static final Outcome DONE = new Outcome(Status.DONE, "");

  /** With any but {@code DONE} and {@code UNKNOWN}, nothing was sent or acknowledged. */
  public enum Status {
    DONE,
    /** A destination is at its quota, but is being consumed: try again soon. */
    BUSY,
    /** The disk is full, or a destination that nobody consumes is at its quota. */
    FULL,
    /** A lease had passed to another consumer, or its owner could not be asked. */
    REFUSED,
    /** The owner did not answer in time. The request goes on, and may yet succeed. */
    UNKNOWN,
    /** A name is in use, or in use for something else. */
    CONFLICT,
    /** There is no such subscription. */
    MISSING
  }

  public boolean isDone() {
    return status == Status.DONE;
  }
}
