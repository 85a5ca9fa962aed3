package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.SECOND;

/**
 * Keeps the control frames of a crowd on a slow medium within a share of its airtime, split equally
 * between the nodes. Unchecked, they drown the hellos, links fail, and each failure causes more.
 */
final class ControlShare {
  /** Of the air, for all nodes together. Hellos and acknowledgements come on top. */
  private static final double SHARE = 0.2;

  /** A node may run this far ahead of its share, so only a lasting excess is delayed. */
  private static final long BURST = 2 * SECOND;

  private long paidUntil = LONG_AGO;

  void charge(double airtimeNanos, int nodes, long now) {
    long until = Math.max(paidUntil, now) + (long) (airtimeNanos * nodes / SHARE);
    paidUntil = Math.min(until, now + 4 * BURST);
  }

  /** When others' queries may next be passed on. */
  long nextRelayAt() {
    return paidUntil - BURST;
  }

  /** When other control frames may next go: sooner, so that relaying cannot starve them. */
  long nextFrameAt() {
    return paidUntil - 2 * BURST;
  }
}
