package io.dunlin.core.queue;

/** A stored topic message. It lives while a subscription or the back-fill window uses it. */
final class Body {
  final long id;
  final long sentNanos;
  int users;

  Body(long id, long sentNanos) {
    this.id = id;
    this.sentNanos = sentNanos;
  }
}
