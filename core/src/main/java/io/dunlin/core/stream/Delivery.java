package io.dunlin.core.stream;

import org.jspecify.annotations.Nullable;

/**
 * One message. Its payload is a slice of a shared array, which nobody may change.
 *
 * @param sequence its number in its stream, from 0
 * @param sentNanos when it was sent, on the receiver's clock; late by at most its time in transit
 * @param ttlMillis the age past which it must not reach the application, or 0 for none
 * @param newest null unless its topic is latest-only
 */
@SuppressWarnings("ArrayRecordComponent") // A view, to spare a copy; never compared.
public record Delivery(
    StreamInfo stream,
    long sequence,
    long sentNanos,
    long ttlMillis,
    byte[] bytes,
    int offset,
    int length,
    @Nullable Newest newest) {

  /** Whether a later message of a latest-only topic has followed it. Any thread may ask. */
  public boolean superseded() {
    return newest != null && newest.sequence > sequence;
  }

  public boolean expired(long nowNanos) {
    return ttlMillis != 0 && (nowNanos - sentNanos) / 1_000_000 >= ttlMillis;
  }
}
