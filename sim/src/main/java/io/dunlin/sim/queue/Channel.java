package io.dunlin.sim.queue;

import io.dunlin.core.queue.SubscriptionName;
import io.dunlin.core.queue.SubscriptionSpec;

/**
 * What consumers read.
 *
 * @param destination the queue or topic that its messages were sent to
 * @param filter what a subscription takes; a queue's consumers have their own
 */
public record Channel(Kind kind, String name, String destination, Filter filter) {
  public enum Kind {
    QUEUE,
    DEAD_LETTERS,
    DURABLE,
    SHARED_DURABLE,
    SHARED
  }

  public static Channel queue(String name) {
    return new Channel(Kind.QUEUE, name, name, Filter.ALL);
  }

  public static Channel deadLettersOf(String destination) {
    return new Channel(Kind.DEAD_LETTERS, "DLQ." + destination, destination, Filter.ALL);
  }

  boolean isSubscription() {
    return kind != Kind.QUEUE && kind != Kind.DEAD_LETTERS;
  }

  boolean takes(Posting posting) {
    return posting.destination().equals(destination) && filter.takes(posting);
  }

  SubscriptionSpec spec() {
    return new SubscriptionSpec(
        new SubscriptionName("sim", name, kind != Kind.SHARED),
        destination,
        filter.selector(),
        kind != Kind.DURABLE,
        false);
  }

  @Override
  public String toString() {
    return name;
  }
}
