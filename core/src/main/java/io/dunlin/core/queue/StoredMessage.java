package io.dunlin.core.queue;

/**
 * A message from a queue or a stored subscription. Its envelope is a slice that nobody may change.
 *
 * @param destination its queue, or the topic that it was published on
 * @param ownerName the node that held it
 * @param sentNanos when it was sent, on this node's clock; late by at most its time in transit
 * @param ttlMillis the age past which it must not reach the application, or 0 for none
 */
@SuppressWarnings("ArrayRecordComponent") // A view, to spare a copy; never compared.
public record StoredMessage(
    String destination,
    boolean topic,
    int priority,
    String ownerName,
    long sentNanos,
    long ttlMillis,
    byte[] bytes,
    int offset,
    int length) {

  public boolean expired(long nowNanos) {
    return ttlMillis != 0 && (nowNanos - sentNanos) / 1_000_000 >= ttlMillis;
  }
}
