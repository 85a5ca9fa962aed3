package io.dunlin.core.queue;

import org.jspecify.annotations.Nullable;

/** A topic message's place in one subscription. All of them share one body. */
final class Member extends Entry {
  final Body body;

  /** Its place in its track. */
  final long number;

  /** Whether another node published it, and keeps it too. */
  final boolean copy;

  /** Null in a shared subscription, whose messages are leased like a queue's. */
  @Nullable Track track;

  Member(long id, Terms terms, Body body, @Nullable Track track, long number, boolean copy) {
    super(id, terms);
    this.body = body;
    this.track = track;
    this.number = number;
    this.copy = copy;
  }
}
