package io.dunlin.core.lock;

/** A rule that safety or progress rests on. Tests remove each in turn, to see the checker fire. */
public enum Safeguard {
  /** A holder stops trusting a lease that has run out. */
  HOLDER_EXPIRY,
  /** A holder shortens its lease by the most that two clocks can drift apart. */
  DRIFT_MARGIN,
  /** A holder counts its lease from when it asked, not from when the answer came. */
  LEASE_FROM_SENDING,
  /** A new leader gives every lease its full time again. */
  FULL_LEASE_AFTER_ELECTION,
  /** An expiry is void if a renewal was committed before it. */
  EXPIRY_NAMES_RENEWAL,
  /** A voter sends nothing that rests on a write until that write is synced. */
  SYNC_BEFORE_SENDING,
  /** A voter that has lost its store does not vote. */
  WIPED_VOTER_BARRED,
  /** Once anyone waits, newcomers do not join the group that holds. */
  WAITER_STOPS_NEWCOMERS,
  /** A token is made anew only when every lease on the old one has ended. */
  REGENERATE_AFTER_LEASES,
  /** A repeated hand-over does not make a second token. */
  TOKEN_SERIAL,
  /** A holder gives no walker its permission. */
  WALK_HOLDER_REFUSES,
  /** A member that the walk cannot reach counts as a holder. */
  WALK_SILENCE_HOLDS,
  /** A member raises its Lamport clock to every reading that it sees. */
  WALK_CLOCK_RAISED,
  /** That clock outlasts a restart. */
  WALK_CLOCK_DURABLE,
  /** A member with a new store catches up with the others' clocks before it bids. */
  WALK_NEW_STORE_SURVEYS,
  /** A permission counts only for the request that it was given to. */
  WALK_ANSWERS_MATCHED,
  /** A walk counts each return to its origin as a visit. */
  WALK_ORIGIN_VISITED,
  /** A walk that does not come back is begun again. */
  WALK_RESTARTS
}
