package io.dunlin.bench.worker;

import io.dunlin.bench.cases.Case;
import io.dunlin.bench.systems.Transport;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Checks and times every message that arrives. The system's thread calls {@link #onMessage}; the
 * worker's calls the rest. Throughput is sampled from outside, so that no message pays for a clock.
 */
final class Checker implements Transport.Receiver {
  private static final Duration POLL = Duration.ofMillis(10);

  private final Payload expected;
  private final boolean timed;
  private final Histogram latencyNanos = new Histogram(Duration.ofHours(1).toNanos(), 3);

  /** Messages that came in their turn. Its release store publishes the plain fields as well. */
  private final AtomicLong accepted = new AtomicLong();

  private final AtomicLong misordered = new AtomicLong();
  private final AtomicLong damaged = new AtomicLong();
  private long nextSequence;
  private volatile @Nullable Schedule schedule;
  private double perSecond;

  Checker(Case benchCase) {
    expected = new Payload(benchCase.messageBytes());
    timed = benchCase.kind() != Case.Kind.THROUGHPUT;
  }

  @Override
  public void onMessage(byte[] data, int offset, int length) {
    if (!expected.isIntact(data, offset, length)) {
      damaged.incrementAndGet();
      return;
    }
    long sequence = Payload.sequence(data, offset);
    if (sequence < nextSequence) {
      misordered.incrementAndGet();
      return;
    }
    nextSequence = sequence + 1;
    if (timed) {
      Schedule known = schedule;
      long dueNanos = Payload.dueNanos(data, offset);
      if (known != null && known.measures(dueNanos)) {
        latencyNanos.recordValue(System.nanoTime() - dueNanos);
      }
    }
    accepted.setRelease(accepted.getPlain() + 1);
  }

  /** Times the messages that are due in the schedule's window, however late they come. */
  void follow(Schedule given) {
    schedule = given;
  }

  /** Returns at the end of the window. */
  void sampleRate(Schedule given) {
    Schedule.sleepUntil(given.fromNanos());
    long firstNanos = System.nanoTime();
    long first = accepted.get();
    Schedule.sleepUntil(given.untilNanos());
    perSecond = (accepted.get() - first) * 1e9 / (System.nanoTime() - firstNanos);
  }

  /** Waits for all that was sent, but no longer than the limit, nor through a longer stall. */
  Receipt finish(long sent, Duration stall, Duration limit) {
    long beganNanos = System.nanoTime();
    long progressNanos = beganNanos;
    long seen = accepted.get();
    while (seen < sent
        && System.nanoTime() - progressNanos < stall.toNanos()
        && System.nanoTime() - beganNanos < limit.toNanos()) {
      Schedule.sleepUntil(System.nanoTime() + POLL.toNanos());
      if (accepted.get() > seen) {
        seen = accepted.get();
        progressNanos = System.nanoTime();
      }
    }
    return new Receipt(
        perSecond, sent - seen, misordered.get(), damaged.get(), latencyNanos.copy());
  }
}
