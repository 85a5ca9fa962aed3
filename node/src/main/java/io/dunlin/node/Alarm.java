package io.dunlin.node;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Ends a wait on time, where a selector would round up to a millisecond. Its thread starts when it
 * is first set. One thread sets it.
 */
final class Alarm {
  private final Runnable ring;
  private volatile @Nullable Thread thread;
  private volatile @Nullable Long dueNanos;
  private volatile @Nullable Long sleepsUntil;
  private volatile boolean closed;

  Alarm(Runnable ring) {
    this.ring = ring;
  }

  /** Replaces the last setting. Putting it off does not disturb the thread. */
  void setIn(long delayNanos) {
    long due = System.nanoTime() + delayNanos;
    dueNanos = due;
    Long until = sleepsUntil;
    if (thread == null) {
      thread = new Thread(this::run, "dunlin-alarm");
      thread.setDaemon(true);
      thread.start();
    } else if (until == null || due - until < 0) {
      LockSupport.unpark(thread);
    }
  }

  void cancel() {
    dueNanos = null;
  }

  void close() {
    closed = true;
    LockSupport.unpark(thread);
  }

  private void run() {
    Long rung = null;
    while (!closed) {
      sleepsUntil = null;
      Long due = dueNanos;
      if (due == null || due.equals(rung)) {
        LockSupport.park();
      } else if (due - System.nanoTime() <= 0) {
        rung = due;
        ring.run();
      } else {
        sleepsUntil = due;
        LockSupport.parkNanos(due - System.nanoTime());
      }
    }
  }
}
