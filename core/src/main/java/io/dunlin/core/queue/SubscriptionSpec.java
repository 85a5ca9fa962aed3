package io.dunlin.core.queue;

/**
 * A subscription whose messages publishers store: durable, shared, or both.
 *
 * @param selector blank for none
 * @param noLocal leaves out messages whose {@code Header.CLIENT} is that of its client id
 */
public record SubscriptionSpec(
    SubscriptionName name, String pattern, String selector, boolean shared, boolean noLocal) {}
