package io.dunlin.core.queue;

/**
 * A message in the application's hands. It must end in one call of {@link Queues}: acknowledge,
 * commit, fail or putBack. It outlives its receiver, and a lost link too unless the owner has by
 * then leased the message to another.
 */
public interface Lease {
  StoredMessage message();

  /** How often it may have reached an application, counting this time. */
  int deliveryCount();
}
