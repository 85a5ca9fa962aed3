package io.dunlin.node;

import java.util.concurrent.TimeUnit;

/** Tells waiting threads to look again. Read the count, look, then await a later count. */
final class Signal {
  private volatile long count;

  long count() {
    return count;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Written under the monitor alone.
  synchronized void raise() {
    count++;
    notifyAll();
  }

  /** Returns the time that is left. */
  synchronized long await(long seen, long timeoutNanos) throws InterruptedException {
    long startNanos = System.nanoTime();
    long leftNanos = timeoutNanos;
    while (count == seen && leftNanos > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
      leftNanos = timeoutNanos - (System.nanoTime() - startNanos);
    }
    return leftNanos;
  }
}
