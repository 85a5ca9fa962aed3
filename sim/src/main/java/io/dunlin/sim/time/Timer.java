package io.dunlin.sim.time;

/** An action that is due at one time or not at all, and can be moved without allocating. */
public final class Timer {
  static final int NOT_SET = -1;

  private final EventLoop loop;
  final Runnable action;
  long dueNanos;
  long order;
  int heapIndex = NOT_SET;

  Timer(EventLoop loop, Runnable action) {
    this.loop = loop;
    this.action = action;
  }

  /** Replaces any earlier setting. The action runs after those already due at the same time. */
  public void set(long dueNanos) {
    loop.schedule(this, dueNanos);
  }

  /** Sets the timer unless it is already due by then. */
  public void setNoLaterThan(long dueNanos) {
    if (!isDueBy(dueNanos)) {
      set(dueNanos);
    }
  }

  public void cancel() {
    if (isSet()) {
      loop.remove(this);
    }
  }

  public boolean isSet() {
    return heapIndex != NOT_SET;
  }

  public boolean isDueBy(long nanos) {
    return isSet() && dueNanos <= nanos;
  }

  boolean precedes(Timer other) {
    return dueNanos < other.dueNanos || (dueNanos == other.dueNanos && order < other.order);
  }
}
