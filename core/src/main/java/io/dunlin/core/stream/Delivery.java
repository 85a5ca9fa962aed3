package io.dunlin.core.stream;

/**
 * One message. Its payload is a slice of a shared array, which nobody may change.
 *
 * @param sequence its number in its stream, from 0
 * @param sentNanos when it was sent, on the receiver's clock; late by at most its time in transit
 * @param ttlMillis the age past which it must not reach the application, or 0 for none
 */
@SuppressWarnings("ArrayRecordComponent") // A view, to spare a copy; never compared.
public record Delivery(
    StreamInfo stream,
    long sequence,
    long sentNanos,
    long ttlMillis,
    byte[] bytes,
    int offset,
    int length) {

  public boolean expired(long nowNanos) {
    return ttlMillis != 0 && (nowNanos - sentNanos) / 1_000_000 >= ttlMillis;
  }
}
