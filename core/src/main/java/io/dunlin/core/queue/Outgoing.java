package io.dunlin.core.queue;

/**
 * A message to send. Its envelope, a slice that nobody may change, says whether it is persistent,
 * and how long it is delayed.
 *
 * @param ttlMillis the age past which it is not delivered, or 0 for none
 * @param sentNanos when the application sent it, which may be long before its commit
 */
@SuppressWarnings("ArrayRecordComponent") // A view, to spare a copy; never compared.
public record Outgoing(
    String destination,
    boolean topic,
    int priority,
    long ttlMillis,
    long sentNanos,
    byte[] bytes,
    int offset,
    int length) {}
