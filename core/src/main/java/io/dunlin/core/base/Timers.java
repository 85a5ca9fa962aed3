package io.dunlin.core.base;

import java.util.TreeSet;
import java.util.function.LongConsumer;

/** One node's timers. They fire in order of deadline, then of creation. */
public final class Timers {
  private final TreeSet<Timer> queue =
      new TreeSet<>(
          (a, b) ->
              a.queuedAt != b.queuedAt
                  ? Long.compare(a.queuedAt, b.queuedAt)
                  : Long.compare(a.serial, b.serial));
  private long created;

  /** Makes a timer that is not set. Its action is given the current time. */
  public Timer create(LongConsumer action) {
    return new Timer(action, created++);
  }

  public void runDue(long nowNanos) {
    while (nextDeadline() <= nowNanos) {
      Timer due = queue.first();
      due.cancel();
      due.action.accept(nowNanos);
    }
  }

  public long nextDeadline() {
    while (!queue.isEmpty()) {
      Timer first = queue.first();
      if (first.queuedAt == first.deadline) {
        return first.deadline;
      }
      first.requeue();
    }
    return Nanos.NEVER;
  }

  /** Fires once each time it is set. Postponing is free: it moves only on reaching the front. */
  public final class Timer {
    private final LongConsumer action;
    private final long serial;
    private long deadline = Nanos.NEVER;
    private long queuedAt = Nanos.NEVER;

    private Timer(LongConsumer action, long serial) {
      this.action = action;
      this.serial = serial;
    }

    public void set(long deadlineNanos) {
      deadline = deadlineNanos;
      if (deadline < queuedAt) {
        requeue();
      }
    }

    /** Sets it, unless it is already due sooner. */
    public void setBy(long deadlineNanos) {
      set(Math.min(deadline, deadlineNanos));
    }

    /** Fires within the current or next poll, once that has taken in its whole batch of input. */
    public void setSoon() {
      setBy(Nanos.LONG_AGO);
    }

    public void cancel() {
      deadline = Nanos.NEVER;
      requeue();
    }

    public boolean isSet() {
      return deadline != Nanos.NEVER;
    }

    private void requeue() {
      if (queuedAt != Nanos.NEVER) {
        queue.remove(this);
      }
      queuedAt = deadline;
      if (queuedAt != Nanos.NEVER) {
        queue.add(this);
      }
    }
  }
}
