package io.dunlin.core.lock;

/** Hears what becomes of a claim. It ends with a release, one refusal or one loss. */
public interface LockListener {
  /** At least a third of the lease is left. */
  void onGranted(Claim claim, long nowNanos);

  /** The claim ended without ever being held. */
  void onRefused(Claim claim, LockProblem problem, long nowNanos);

  /**
   * The claim was held, and must be trusted no longer. After a forced release of a lease, the next
   * in line waits until this claim is released or the lease would have ended.
   */
  void onLost(Claim claim, LockProblem problem, long nowNanos);

  /** {@link Claim#validUntilNanos} has moved on. */
  default void onRenewed(Claim claim, long nowNanos) {}

  /** The claim has a place in line, ahead of any that is made from now on. Told at most once. */
  default void onQueued(Claim claim, long nowNanos) {}

  /** A patient claim goes on waiting, though it cannot now be served. Told once per outage. */
  default void onStalled(Claim claim, LockProblem problem, long nowNanos) {}
}
