package io.dunlin.core.stream;

import static io.dunlin.core.base.Nanos.NEVER;

import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.Position;

/** What a publisher knows of one subscription's place in one of its logs. */
abstract class Cursor {
  private final Log log;
  private final long firstNumber;
  private final Position start;
  private long offset;
  private long received;
  private long acknowledged;
  private long turnover;
  private boolean missedAny;

  /** Since when it has held up the publisher without moving. */
  private long behindSince = NEVER;

  Cursor(Log log, long firstNumber, Position start) {
    this.log = log;
    this.firstNumber = firstNumber;
    this.start = start;
    this.offset = start.offset();
    this.received = firstNumber;
    this.acknowledged = firstNumber;
  }

  /** Names a subscription, also after it has been forgotten and has returned. */
  record Owner(NodeId node, long subscription) {}

  abstract Owner owner();

  abstract boolean isRemote();

  /** The subscriber should be told where the log stands, and asked where it does. */
  abstract void chase(long now);

  /** The log is over, and this cursor has read all of it. */
  abstract void onLogEnded(long now);

  final Log log() {
    return log;
  }

  final long firstNumber() {
    return firstNumber;
  }

  /** The earliest place from which it can still read. */
  final Position resume() {
    return log.floor().offset() > start.offset() ? log.floor() : start;
  }

  final long offset() {
    return offset;
  }

  final long received() {
    return received;
  }

  final long acknowledged() {
    return acknowledged;
  }

  final boolean missedAny() {
    return missedAny;
  }

  final boolean isBehind() {
    return behindSince != NEVER;
  }

  final void advance(long offset, long received, long acknowledged, long missed) {
    if (offset > this.offset || acknowledged > this.acknowledged) {
      onAdvanced();
    }
    this.offset = Math.max(this.offset, offset);
    this.received = Math.max(this.received, received);
    this.acknowledged = Math.max(this.acknowledged, acknowledged);
    missedAny |= missed > 0;
  }

  /** A subscriber that is working through other streams' messages first has not stalled. */
  final void onTurnover(long turnover) {
    if (turnover > this.turnover) {
      this.turnover = turnover;
      onAdvanced();
    }
  }

  /**
   * Notes that the publisher would like it to move, and returns for how long it has not. The clock
   * starts only now, because a subscriber that keeps up reports seldom.
   */
  long waitedFor(long now) {
    if (behindSince == NEVER) {
      behindSince = now;
      chase(now);
    }
    return now - behindSince;
  }

  private void onAdvanced() {
    behindSince = NEVER;
    log.onCursorAdvanced();
  }
}
