package io.dunlin.core.lock;

import java.util.List;

/** One request, from its place in line to the end of its lease. */
public interface Claim {
  /** A claim only moves forward through these, and may skip {@code HELD}. */
  enum State {
    WAITING,
    HELD,
    ENDED
  }

  LockRequest request();

  State state();

  /** One for each lock, in the request's order. Empty until it is granted. */
  List<Fence> fences();

  /**
   * When the lease ends on the engine's clock, with drift allowed for. It is {@code Nanos.NEVER} if
   * the hold needs no lease, and {@code Nanos.LONG_AGO} unless the claim is held.
   */
  long validUntilNanos();

  /** Stops waiting or holding. The listener hears no more. A second call does nothing. */
  void release(long nowNanos);
}
