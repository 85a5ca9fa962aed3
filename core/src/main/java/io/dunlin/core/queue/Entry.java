package io.dunlin.core.queue;

import org.jspecify.annotations.Nullable;

/**
 * One stored message's place in one queue. A backlog has millions, so it is kept to 32 bytes, and
 * the rest stays on disk. Its state moves like this:
 *
 * <pre>
 * DELAYED -> READY <-> LEASED
 *            READY, LEASED <-> PINNED      a transaction or a hand-over awaits another node
 *            any -> GONE
 * </pre>
 */
class Entry {
  static final int NEVER = Integer.MAX_VALUE;

  enum State {
    DELAYED,
    READY,
    LEASED,
    PINNED,
    GONE
  }

  private static final State[] STATES = State.values();

  /** That of its record, so a queue's order is the order of ids. */
  final long id;

  final byte priority;
  final boolean persistent;

  /** It is no longer wanted, and goes as soon as nobody holds it. */
  boolean doomed;

  int expirySecond;
  @Nullable Mark mark;
  private byte state;

  Entry(long id, Terms terms) {
    this.id = id;
    priority = (byte) terms.priority();
    persistent = terms.persistent();
    expirySecond = terms.expirySecond();
    setState(State.READY);
  }

  @SuppressWarnings("EnumOrdinal") // A reference would take the object past 32 bytes.
  final void setState(State next) {
    state = (byte) next.ordinal();
  }

  final boolean is(State other) {
    return STATES[state] == other;
  }

  /** Whether no consumer, transaction or keeper has any claim on it. */
  final boolean isIdle() {
    return is(State.READY) || is(State.DELAYED);
  }
}
