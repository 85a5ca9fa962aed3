package io.dunlin.core.lock.raft;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Context;
import io.dunlin.core.link.RoundTrip;

/**
 * Decides when Raft's timers run. A leader is in trouble when its entries go uncommitted. Any other
 * voter is when someone wants service and no leader has shown itself since.
 */
final class Trouble {
  /** Longer than the gap between a waiting node's repeats. */
  private static final long DEMAND_LASTS = 5 * SECOND;

  private final Context context;
  private final RoundTrip roundTrip;
  private long from = NEVER;
  private long until = LONG_AGO;

  Trouble(Context context, RoundTrip roundTrip) {
    this.context = context;
    this.roundTrip = roundTrip;
  }

  void onDemand(boolean knowsLeader, long leaderHeardAt, long now) {
    if (now >= until) {
      long patience =
          knowsLeader ? 400 * MILLI + 4 * roundTrip.smoothed() : 20 * MILLI + roundTrip.smoothed();
      // MicroRaft itself keeps faith with a leader for a second.
      long start = Math.max(now, leaderHeardAt + SECOND - patience);
      from = start + context.jitter(patience, knowsLeader ? 2 * patience : 6 * patience);
    }
    until = Math.max(from, now) + DEMAND_LASTS;
  }

  void onProposal(long now) {
    if (until != NEVER) {
      from = now + 3 * SECOND + 8 * roundTrip.smoothed();
      until = NEVER;
    }
  }

  void end() {
    from = NEVER;
    until = LONG_AGO;
  }

  boolean isOn(long now) {
    return from <= now && now < until;
  }

  /** When a task that is due at this time may run, as things stand. */
  long allows(long dueAt, long now) {
    long at = Math.max(dueAt, from);
    return Math.max(at, now) < until ? at : NEVER;
  }
}
