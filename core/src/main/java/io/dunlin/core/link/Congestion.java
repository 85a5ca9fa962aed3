package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;
import static io.dunlin.core.base.Nanos.SECOND;

/**
 * How fast, and how much at once, one neighbour may be sent to. Like BBR, it models the link by its
 * best recent delivery rate and least delay, because radio loss is not congestion.
 *
 * <p>It starts by growing each round until the rate stops rising. Then it cycles: one round faster
 * to find more capacity, one slower to drain what that queued, six at the measured rate. Loss in
 * the slower round cannot be our own doing, so that share, and no other, is sent on top.
 */
final class Congestion {
  private static final double START_GAIN = 3;
  private static final double[] CYCLE_GAINS = {1.25, 0.75, 1, 1, 1, 1, 1, 1};
  private static final int DRAIN_PHASE = 1;
  private static final int START_DATAGRAMS = 16;
  private static final int LEAST_DATAGRAMS = 3;
  private static final long SHORTEST_ROUND = 10 * MILLI;
  private static final long DELAY_MEMORY = 10 * SECOND;

  /** Allows for hosts that are not scheduled at once, and for acknowledgements that wait. */
  private static final long HOST_DELAY = 8 * MILLI;

  private final int datagramBytes;
  private final int receiveBufferBytes;
  private final double[] recentRates = new double[10];
  private int rounds;
  private double bytesPerNano;
  private double rateAtLastGrowth;
  private int roundsWithoutGrowth;
  private boolean starting = true;
  private int phase;
  private long limitedAt;

  private long leastDelay;
  private long leastDelayAt;
  private long leastDelayWhileEmptying = NEVER;
  private int emptyingRounds;

  private long roundStart;
  private long roundFirstSentAt;
  private long roundDelivered;
  private long drainFrom;
  private long drainUntil;
  private double drainSent;
  private double drainDelivered;

  Congestion(int datagramBytes, int receiveBufferBytes, long roundTripNanos) {
    this.datagramBytes = datagramBytes;
    this.receiveBufferBytes = receiveBufferBytes;
    this.leastDelay = roundTripNanos;
  }

  /** There was more to send than the window or the pace allowed. */
  void onLimited(long now) {
    limitedAt = now;
  }

  /** Nothing was in flight, so the time that has passed says nothing of the rate. */
  void onResume(long now) {
    roundStart = now;
    roundFirstSentAt = now;
    roundDelivered = 0;
    if (!starting && now - limitedAt > SECOND) {
      starting = true;
      roundsWithoutGrowth = 0;
    }
  }

  /**
   * Takes an acknowledgement.
   *
   * @param sentBytes what was sent between the datagram last acknowledged and this one
   * @param deliveredBytes how much of that arrived
   * @param sentAt when this one was sent
   */
  void onAck(long sentBytes, long deliveredBytes, long sentAt, long roundTripNanos, long now) {
    if (roundTripNanos <= leastDelay + MILLI) {
      leastDelay = Math.min(leastDelay, roundTripNanos);
      leastDelayAt = now;
    }
    if (emptyingRounds > 0) {
      leastDelayWhileEmptying = Math.min(leastDelayWhileEmptying, roundTripNanos);
    }
    if (starting ? sentAt - limitedAt > SECOND : sentAt > drainFrom && sentAt <= drainUntil) {
      double keep = drainSent > 256.0 * datagramBytes ? 0.5 : 1;
      drainSent = keep * drainSent + sentBytes;
      drainDelivered = keep * drainDelivered + deliveredBytes;
    }
    roundDelivered += deliveredBytes;
    if (sentAt >= roundStart && now - roundStart >= (starting ? MILLI : SHORTEST_ROUND)) {
      // Acknowledgements can bunch up, but nothing is delivered faster than it was sent.
      long elapsed = Math.max(now - roundStart, sentAt - roundFirstSentAt);
      endRound((double) roundDelivered / elapsed, limitedAt >= roundFirstSentAt, now);
      roundStart = now;
      roundFirstSentAt = sentAt;
      roundDelivered = 0;
    }
  }

  long windowBytes() {
    double rate = sendRate();
    double least =
        starting && rateAtLastGrowth == 0
            ? START_DATAGRAMS * datagramBytes
            : Math.max(
                LEAST_DATAGRAMS * datagramBytes,
                Math.min(START_DATAGRAMS * datagramBytes, rate * SECOND / 4));
    double window =
        emptyingRounds > 0
            ? rate * leastDelay / 2
            : (starting ? START_GAIN : 2) * rate * (leastDelay + HOST_DELAY);
    // The kernel charges a datagram up to twice its size against the receiver's buffer.
    double fits = START_GAIN * rate * leastDelay + Math.max(receiveBufferBytes / 2, datagramBytes);
    return (long) Math.min(Math.max(least, window), fits);
  }

  double pacingBytesPerNano() {
    return starting
        ? 2.0 * windowBytes() / Math.max(1, leastDelay)
        : CYCLE_GAINS[phase] * sendRate();
  }

  private double sendRate() {
    double delivery = drainSent == 0 ? 1 : drainDelivered / drainSent;
    return bytesPerNano / Math.max(0.5, Math.min(1, delivery));
  }

  private void endRound(double rate, boolean limited, long now) {
    boolean grew = rate > 1.1 * bytesPerNano;
    // A sender with little to say learns nothing of the link, unless it did better than before.
    if (limited || rate > bytesPerNano) {
      recentRates[rounds++ % recentRates.length] = rate;
      rounds %= recentRates.length;
      bytesPerNano = 0;
      for (double recent : recentRates) {
        bytesPerNano = Math.max(bytesPerNano, recent);
      }
    }
    if (!starting) {
      enterPhase(grew ? 0 : (phase + 1) % CYCLE_GAINS.length, now);
      starting = now - limitedAt > SECOND + 10 * leastDelay;
      roundsWithoutGrowth = 0;
    } else if (limited && bytesPerNano > 1.25 * rateAtLastGrowth) {
      rateAtLastGrowth = bytesPerNano;
      roundsWithoutGrowth = 0;
    } else if (limited && ++roundsWithoutGrowth >= 3 && bytesPerNano > 0) {
      starting = false;
      enterPhase(DRAIN_PHASE, now);
    }
    refreshLeastDelay(now);
  }

  private void enterPhase(int next, long now) {
    if (phase == DRAIN_PHASE) {
      drainUntil = now;
    }
    if (next == DRAIN_PHASE) {
      drainFrom = now;
      drainUntil = NEVER;
    }
    phase = next;
  }

  /** Our own queue hides the link's true delay, so now and then it is let run empty. */
  private void refreshLeastDelay(long now) {
    if (emptyingRounds == 0 && now - leastDelayAt > Math.max(DELAY_MEMORY, 40 * leastDelay)) {
      emptyingRounds = 2;
      leastDelayWhileEmptying = NEVER;
    } else if (emptyingRounds > 0 && --emptyingRounds == 0) {
      leastDelay = leastDelayWhileEmptying;
      leastDelayAt = now;
    }
  }
}
