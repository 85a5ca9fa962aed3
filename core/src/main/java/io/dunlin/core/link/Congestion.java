package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;
import static io.dunlin.core.base.Nanos.SECOND;

import java.util.function.DoubleSupplier;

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
  private static final long LONGEST_ROUND = 2 * SECOND;
  private static final int ROUND_DATAGRAMS = 24;
  private static final long DELAY_MEMORY = 10 * SECOND;

  /** Allows for hosts that are not scheduled at once, and for acknowledgements that wait. */
  private static final long HOST_DELAY = 8 * MILLI;

  private final DoubleSupplier timedBytesPerNano;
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
  private boolean delayMeasured;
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

  Congestion(
      DoubleSupplier timedBytesPerNano,
      int datagramBytes,
      int receiveBufferBytes,
      long roundTripNanos) {
    this.timedBytesPerNano = timedBytesPerNano;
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
    restartIfUnlimited(now);
  }

  /**
   * Takes an acknowledgement.
   *
   * @param sentBytes what was sent between the datagram last acknowledged and this one
   * @param deliveredBytes how much of that arrived
   * @param sentAt when this one was sent
   */
  void onAck(long sentBytes, long deliveredBytes, long sentAt, long roundTripNanos, long now) {
    if (!delayMeasured || roundTripNanos <= leastDelay + MILLI) {
      leastDelay = delayMeasured ? Math.min(leastDelay, roundTripNanos) : roundTripNanos;
      delayMeasured = true;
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
    if (sentAt >= roundStart && isLongEnough(now - roundStart)) {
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
    // A quarter of a second's worth, by the best measure so far, within bounds.
    double quarterSecond = (starting ? timedBytesPerNano.getAsDouble() : rate) * SECOND / 4;
    double least =
        Math.max(
            LEAST_DATAGRAMS * datagramBytes,
            Math.min(START_DATAGRAMS * datagramBytes, quarterSecond));
    double window =
        emptyingRounds > 0
            ? rate * leastDelay / 2
            : (starting ? START_GAIN : 2) * rate * (leastDelay + HOST_DELAY);
    // The kernel charges a datagram up to twice its size against the receiver's buffer.
    double fits = START_GAIN * rate * leastDelay + Math.max(receiveBufferBytes / 2, datagramBytes);
    return (long) Math.min(Math.max(least, window), fits);
  }

  double pacingBytesPerNano() {
    if (starting) {
      return 2.0 * windowBytes() / Math.max(1, leastDelay);
    }
    double rate = CYCLE_GAINS[phase] * sendRate();
    return phase == DRAIN_PHASE ? Math.min(rate, bytesPerNano) : rate;
  }

  /** The best of several rates is believed, so each must rest on enough datagrams to be steady. */
  private boolean isLongEnough(long roundNanos) {
    if (starting) {
      return roundNanos >= MILLI;
    }
    return roundNanos >= LONGEST_ROUND
        || (roundNanos >= SHORTEST_ROUND
            && roundDelivered >= (long) ROUND_DATAGRAMS * datagramBytes);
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
      restartIfUnlimited(now);
    } else if (limited && bytesPerNano > 1.25 * rateAtLastGrowth) {
      rateAtLastGrowth = bytesPerNano;
      roundsWithoutGrowth = 0;
    } else if (limited && ++roundsWithoutGrowth >= 3 && bytesPerNano > 0) {
      starting = false;
      enterPhase(DRAIN_PHASE, now);
    }
    refreshLeastDelay(now);
  }

  /** A sender that has long had room to spare is not held to a rate measured back then. */
  private void restartIfUnlimited(long now) {
    if (!starting && now - limitedAt > SECOND + 10 * leastDelay) {
      starting = true;
      roundsWithoutGrowth = 0;
      rateAtLastGrowth = bytesPerNano / 2;
    }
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
