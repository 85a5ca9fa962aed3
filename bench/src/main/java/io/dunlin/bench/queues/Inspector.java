package io.dunlin.bench.queues;

import io.dunlin.bench.worker.Payload;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Checks that each sending thread's messages come once, whole and in order. */
final class Inspector {
  private static final int THREAD_SHIFT = 48;
  private static final long POLL_NANOS = 1_000_000;

  private final Payload expected;
  private final long[] nextSequence;
  private final AtomicLong received = new AtomicLong();
  private volatile @Nullable String fault;

  Inspector(Load load) {
    expected = new Payload(load.messageBytes());
    nextSequence = new long[load.threads()];
    Arrays.setAll(nextSequence, Inspector::firstSequence);
  }

  static long firstSequence(int thread) {
    return (long) thread << THREAD_SHIFT;
  }

  /** For one thread at a time. */
  void check(byte[] data, int length) {
    long sequence = Payload.sequence(data, 0);
    int thread = (int) (sequence >>> THREAD_SHIFT);
    if (thread >= nextSequence.length || !expected.isIntact(data, 0, length)) {
      fail("a message was damaged");
    } else if (sequence != nextSequence[thread]++) {
      fail("a message was missing, repeated or out of order");
    }
  }

  /** Counts messages that have been checked and acknowledged. */
  void count(int messages) {
    received.addAndGet(messages);
  }

  void fail(String reason) {
    if (fault == null) {
      fault = reason;
    }
  }

  /**
   * Waits until this many have come in all.
   *
   * @throws IllegalStateException if delivery was wrong, or stood still for this long
   */
  void await(long total, Duration stall) {
    long seen = -1;
    long progressNanos = 0;
    for (long count; (count = received.get()) < total && fault == null; ) {
      if (count > seen) {
        seen = count;
        progressNanos = System.nanoTime();
      } else if (System.nanoTime() - progressNanos > stall.toNanos()) {
        fail((total - count) + " messages never came");
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    if (received.get() > total) {
      fail("more came than were sent");
    }
    if (fault != null) {
      throw new IllegalStateException(fault);
    }
  }
}
