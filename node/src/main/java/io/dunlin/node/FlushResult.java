package io.dunlin.node;

/**
 * How a {@link Publisher#flush} ended.
 *
 * @param subscribers the most subscribers that were known at once during the flush
 * @param unacknowledged how many of the flushed messages some known subscriber has yet to
 *     acknowledge: 0, unless the time ran out
 * @param abandoned how many subscribers of this stream have ever lost messages, by falling silent
 *     or behind retention
 * @param leftEarly how many unsubscribed before they had acknowledged everything
 * @param timedOut whether the time ran out first
 */
public record FlushResult(
    int subscribers, long unacknowledged, int abandoned, int leftEarly, boolean timedOut) {
  /** Whether each subscriber acknowledged everything or unsubscribed, and none lost messages. */
  public boolean complete() {
    return !timedOut && abandoned == 0;
  }
}
