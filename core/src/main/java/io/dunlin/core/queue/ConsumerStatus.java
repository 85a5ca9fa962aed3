package io.dunlin.core.queue;

/**
 * One of a node's consumers of a queue or a stored subscription.
 *
 * @param name as in {@link Backlog}
 * @param waiting whether it has asked for a message, and has none
 */
public record ConsumerStatus(
    String name, String pattern, String selector, long messages, boolean waiting) {}
