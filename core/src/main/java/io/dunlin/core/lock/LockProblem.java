package io.dunlin.core.lock;

import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;

/**
 * Why something was refused or lost.
 *
 * @param message the cause and the next step, in words fit for a user
 */
public record LockProblem(Kind kind, String message) {
  /** The order gives each its code on the wire, so add only at the end. */
  public enum Kind {
    /** No majority of the voters, or too few of the roster, can be reached. */
    NO_QUORUM,
    /** No voters, or no roster, were configured. */
    NOT_CONFIGURED,
    MISMATCHED_PERMITS,
    /** Nodes disagree on the voters or the roster, or two share a voter's name. */
    CONFLICTING_VOTERS,
    /** A voter has lost its store, and may not vote until an operator adds it again. */
    WIPED_VOTER,
    /** The lock was not free, and the request would not wait. */
    BUSY,
    /** The chosen protocol cannot do what was asked. */
    UNSUPPORTED,
    /** A table or a disk is full. */
    FULL,
    /** The lease ran out before it could be renewed. */
    EXPIRED,
    /** An operator took the lock away. */
    FORCED,
    /** This node is leaving. */
    CLOSED,
    /** An operator's request does not fit the present state. */
    REJECTED
  }

  public static LockProblem mismatchedPermits(LockSpec asked, int inUse) {
    return new LockProblem(
        Kind.MISMATCHED_PERMITS,
        "'"
            + asked.name()
            + "' is in use with permits = "
            + inUse
            + ", but this request says "
            + asked.permits()
            + "; give the same number everywhere, or wait until nobody holds it or waits for it");
  }

  public static LockProblem busy() {
    return new LockProblem(Kind.BUSY, "the lock is not free");
  }

  public static LockProblem forced() {
    return new LockProblem(
        Kind.FORCED,
        "an operator released this lock; stop using the resource. The lock's status says who, and why");
  }

  public static LockProblem read(WireReader in) {
    return new LockProblem(Codes.read(in, Kind.values()), in.string());
  }

  public void write(WireWriter out) {
    out.varint(Codes.of(kind)).string(message);
  }
}
