package io.dunlin.core.base;

import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * One node's timers. They fire in order of deadline, then of creation. The heap is its own, since
 * {@code PriorityQueue} removes in linear time and a tree allocates for each setting.
 */
public final class Timers {
  private static final int NOT_QUEUED = -1;

  private Timer[] heap = new Timer[16];

  /** Each place's time, kept apart so that sifting seldom has to visit a timer. */
  private long[] times = new long[16];

  private int size;
  private long created;
  private long exactUntil = Nanos.LONG_AGO;

  /** Makes a timer that is not set. Its action is given the current time. */
  public Timer create(LongConsumer action) {
    return new Timer(action, created++);
  }

  public void runDue(long nowNanos) {
    while (nextDeadline() <= nowNanos) {
      Timer due = heap[0];
      due.cancel();
      due.action.accept(nowNanos);
    }
  }

  public long nextDeadline() {
    while (size > 0) {
      Timer first = heap[0];
      if (times[0] == first.deadline) {
        return first.deadline;
      }
      first.requeue();
    }
    return Nanos.NEVER;
  }

  /** Whether a deadline must be kept to a fraction of a millisecond. Others may be rounded up. */
  public boolean isExact(long deadlineNanos) {
    return deadlineNanos <= exactUntil;
  }

  private void add(Timer timer, long time) {
    if (size == heap.length) {
      heap = Arrays.copyOf(heap, 2 * size);
      times = Arrays.copyOf(times, 2 * size);
    }
    settle(timer, time, size++);
  }

  private void remove(Timer timer) {
    Timer last = heap[--size];
    if (last != timer) {
      settle(last, times[size], timer.index);
    }
    Arrays.fill(heap, size, size + 1, null);
    timer.index = NOT_QUEUED;
  }

  /** Fills the hole at {@code index} with the timer, moving it up or down to its place. */
  private void settle(Timer timer, long time, int index) {
    while (index > 0 && !precedes((index - 1) / 2, timer, time)) {
      int parent = (index - 1) / 2;
      place(heap[parent], times[parent], index);
      index = parent;
    }
    for (int child = 2 * index + 1; child < size; child = 2 * index + 1) {
      if (child + 1 < size && precedes(child + 1, heap[child], times[child])) {
        child++;
      }
      if (!precedes(child, timer, time)) {
        break;
      }
      place(heap[child], times[child], index);
      index = child;
    }
    place(timer, time, index);
  }

  private boolean precedes(int index, Timer timer, long time) {
    return times[index] < time || (times[index] == time && heap[index].serial < timer.serial);
  }

  private void place(Timer timer, long time, int index) {
    heap[index] = timer;
    times[index] = time;
    timer.index = index;
  }

  /** Fires once each time it is set. Postponing is free: it moves only on reaching the front. */
  public final class Timer {
    private final LongConsumer action;
    private final long serial;
    private long deadline = Nanos.NEVER;
    private long queuedAt = Nanos.NEVER;
    private int index = NOT_QUEUED;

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

    /** Sets it, and has the driver keep exact time until then, which costs it more. */
    public void setExactly(long deadlineNanos) {
      set(deadlineNanos);
      exactUntil = isSet() ? Math.max(exactUntil, deadlineNanos) : exactUntil;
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
      queuedAt = deadline;
      if (index == NOT_QUEUED) {
        if (isSet()) {
          add(this, deadline);
        }
      } else if (isSet()) {
        settle(this, deadline, index);
      } else {
        remove(this);
      }
    }
  }
}
