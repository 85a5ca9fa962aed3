package io.dunlin.core.queue;

import io.dunlin.core.queue.LeaseLetters.Ref;
import io.dunlin.core.queue.LeaseLetters.Tally;

/** A lease, on the consumer's node. A hand-over to this node changes its owner. */
final class Held implements Lease {
  enum State {
    /** Fetched ahead, or waiting to be delivered again. */
    WAITING,
    WITH_APPLICATION,
    SETTLING,
    OVER
  }

  final Taker taker;
  final Demand demand;

  long waitingSince;
  Owner owner;
  Ref ref;
  int deliveries;
  int failures;
  State state = State.WAITING;

  private final StoredMessage message;

  Held(Demand demand, Owner owner, Tally tally, Content content, long now) {
    this.demand = demand;
    this.owner = owner;
    taker = demand.taker;

    message = content.toMessage(taker.queue, owner.name);
    ref = tally.ref();
    deliveries = tally.deliveries();
    failures = tally.failures();
    waitingSince = now;
  }

  @Override
  public StoredMessage message() {
    return message;
  }

  @Override
  public int deliveryCount() {
    return deliveries;
  }

  Tally tally() {
    return new Tally(ref, deliveries, failures);
  }

  /** As its owner must remember it while it may be delivered once more. */
  Tally tallyAhead() {
    return new Tally(ref, deliveries + (state == State.WAITING ? 1 : 0), failures);
  }
}
