package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;
import static io.dunlin.core.base.Nanos.SECOND;

import java.util.function.DoubleSupplier;

/**
 * How fast, and how much at once, one neighbour may be sent to. Like BBR, it models the link by its
 * best recent delivery rate and its least delay, because radio loss is not congestion.
 *
 * <ul>
 *   <li>Starting: grows each round, until the rate stops rising.
 *   <li>Probing: a quarter faster than the rate, until a queue stands or loss rises.
 *   <li>Draining: one slower round. Loss in it cannot be our own doing, so that share, and no
 *       other, is sent on top of the rate.
 *   <li>Cruising: six rounds at the rate, then probing again.
 * </ul>
 *
 * <p>A queue that outlasts the drain is another flow's, such as a TCP's, which would starve if we
 * went on probing. So the rate gives way to it, but only down to half of the {@link Bottleneck}.
 */
final class Congestion {
  private static final double START_GAIN = 3;
  private static final double BACK_OFF = 0.85;

  /** Of a link with a queue that we cannot drain. A little over half, for the headers' sake. */
  private static final double FAIR_SHARE = 0.52;

  /** A short queue runs empty each time that a TCP backs off, until that has grown again. */
  private static final int ROUND_TRIPS_TO_WAIT_FOR_RIVAL = 20;

  private static final int CRUISING_ROUNDS = 6;
  private static final int LIGHT_WINDOW_BYTES = 128 << 10;
  private static final int START_DATAGRAMS = 16;
  private static final int LEAST_DATAGRAMS = 3;
  private static final int ROUND_DATAGRAMS = 24;
  private static final long SHORTEST_ROUND = 10 * MILLI;
  private static final long LONG_QUEUE = 100 * MILLI;
  private static final long SLOW_ROUND = 500 * MILLI;
  private static final long LONGEST_ROUND = SECOND;

  private enum Phase {
    STARTING,
    PROBING,
    DRAINING,
    CRUISING
  }

  private final DoubleSupplier timedBytesPerNano;
  private final int datagramBytes;
  private final int receiveBufferBytes;
  private final PathDelay delay;
  private final DeliveryRate delivery = new DeliveryRate();
  private final Bottleneck bottleneck;
  private int trainDue;
  private long yieldingUntil = LONG_AGO;

  private double rateAtLastGrowth;
  private double rateAtPhaseStart;
  private Phase phase = Phase.STARTING;
  private int roundsInPhase;
  private long limitedAt;
  private long backloggedAt;
  private long windowBytes;
  private double pacingBytesPerNano;

  private long roundStart;
  private long roundFirstSentAt;
  private long roundSent;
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
    this.delay = new PathDelay(roundTripNanos);
    this.bottleneck = new Bottleneck(datagramBytes);
  }

  /**
   * There was more to send than the window or the pace allowed.
   *
   * @param backlogged false if that only made a few messages share a datagram
   */
  void onLimited(long now, boolean backlogged) {
    limitedAt = now;
    backloggedAt = backlogged ? now : backloggedAt;
  }

  /** Nothing was in flight, so the time that has passed says nothing of the rate. */
  void onResume(long now) {
    if (now - limitedAt > delay.least() + delay.stall()) {
      beginRound(now, now);
      restartIfUnlimited(now);
    }
    setLimits();
  }

  /**
   * Takes an acknowledgement.
   *
   * @param sentBytes what was sent between the datagram last acknowledged and this one
   * @param deliveredBytes how much of that arrived
   * @param sentAt when this one was sent
   */
  void onAck(long sentBytes, long deliveredBytes, long sentAt, long roundTripNanos, long now) {
    delay.add(roundTripNanos, now);
    bottleneck.onAck(deliveredBytes, sentAt, roundTripNanos);
    boolean harmless = sentAt - limitedAt > SECOND && !isHeavy();
    if (harmless || (sentAt > drainFrom && sentAt <= drainUntil)) {
      countAsUsual(sentBytes, deliveredBytes);
    }
    roundSent += sentBytes;
    roundDelivered += deliveredBytes;
    if (sentAt >= roundStart && isLongEnough(now - roundStart)) {
      // Acknowledgements can bunch up, but nothing is delivered faster than it was sent.
      long elapsed = Math.max(now - roundStart, sentAt - roundFirstSentAt);
      endRound((double) roundDelivered / elapsed, limitedAt >= roundFirstSentAt, now);
      beginRound(sentAt, now);
    }
    setLimits();
  }

  double deliveredBytesPerNano() {
    return delivery.best();
  }

  /** How many datagrams should now go at once, to time the bottleneck. Mostly none. */
  int takeTrain() {
    int datagrams = trainDue;
    trainDue = 0;
    return datagrams;
  }

  /** What the path holds when it is full, with no queue. */
  long pathBytes() {
    return (long) (delivery.best() * delay.least());
  }

  /** Whether it has yet to find the link's limit. */
  boolean isStarting() {
    return phase == Phase.STARTING;
  }

  long leastDelay() {
    return delay.least();
  }

  long windowBytes() {
    return windowBytes;
  }

  /** Whether so little is in flight that a few lost answers, and not the link, may hold it up. */
  boolean isLight() {
    return windowBytes < 2 * LIGHT_WINDOW_BYTES;
  }

  double pacingBytesPerNano() {
    return pacingBytesPerNano;
  }

  private void setLimits() {
    windowBytes = window();
    pacingBytesPerNano = pace();
  }

  private long window() {
    double rate = sendRate();
    double quarterSecond = timedBytesPerNano.getAsDouble() * SECOND / 4;
    double least =
        Math.max(
            LEAST_DATAGRAMS * datagramBytes,
            Math.min(START_DATAGRAMS * datagramBytes, quarterSecond));
    double gain = phase == Phase.STARTING ? START_GAIN : phase == Phase.PROBING ? 2.25 : 2;
    double window =
        delay.isEmptying() && phase != Phase.STARTING
            ? rate * delay.least() / 2
            : gain * rate * Math.max(delay.least() + delay.stall(), behindOthers());
    // A small window must last through lost requests. A large one that grew with loss would feed
    // it.
    window += Math.min(window / (usualDelivery() * usualDelivery()) - window, LIGHT_WINDOW_BYTES);
    // The kernel charges a datagram up to twice its size against the receiver's buffer.
    double fits =
        START_GAIN * rate * delay.least() + Math.max(receiveBufferBytes / 2, datagramBytes);
    return (long) Math.min(Math.max(least, window), fits);
  }

  /** Others' queue must not shrink a window that has less than its share. */
  private long behindOthers() {
    return delivery.best() < 1.1 * fairRate()
        ? Math.min(delay.standing() * 3 / 4, 4 * delay.least())
        : 0;
  }

  private double pace() {
    return switch (phase) {
      case STARTING -> isHeavy() ? 2 * sendRate() : 2.0 * windowBytes / Math.max(1, delay.least());
      case PROBING -> 1.25 * sendRate();
      case DRAINING -> Math.min(0.75 * sendRate(), 0.9 * delivery.best());
      case CRUISING -> delivery.steadyShare() * sendRate();
    };
  }

  /**
   * Whether the path holds more than a short queue does. A sender that is not held back may then
   * still overflow one, with the bursts in which a stream's window opens.
   */
  private boolean isHeavy() {
    return pathBytes() > LIGHT_WINDOW_BYTES;
  }

  /** The best of several rates is believed, so each must rest on enough datagrams to be steady. */
  private boolean isLongEnough(long roundNanos) {
    if (phase == Phase.STARTING) {
      return roundNanos >= MILLI;
    }
    return roundNanos >= LONGEST_ROUND
        || (roundNanos >= SHORTEST_ROUND && roundSent >= (long) ROUND_DATAGRAMS * datagramBytes);
  }

  /** The share of datagrams that arrives when we cause no congestion. */
  double usualDelivery() {
    // A few unlucky datagrams must not license overshoot, so each estimate leans toward no loss.
    double assumed = (double) START_DATAGRAMS * datagramBytes;
    return Math.max(0.5, Math.min(1, (drainDelivered + assumed) / (drainSent + assumed)));
  }

  /** What the link is thought to take, lost datagrams included. */
  double sendRate() {
    return delivery.best() / usualDelivery();
  }

  private void countAsUsual(long sentBytes, long deliveredBytes) {
    double keep = drainSent > 256.0 * datagramBytes ? 0.5 : 1;
    drainSent = keep * drainSent + sentBytes;
    drainDelivered = keep * drainDelivered + deliveredBytes;
  }

  private boolean lostMoreThanUsual() {
    return roundDelivered < (usualDelivery() - chance()) * roundSent;
  }

  /** By how much the share that this round delivers may differ from the usual, by luck alone. */
  private double chance() {
    double usual = usualDelivery();
    return Math.max(
        0.05, 2 * Math.sqrt(usual * (1 - usual) * datagramBytes / Math.max(1, roundSent)));
  }

  private void beginRound(long firstSentAt, long now) {
    roundStart = now;
    roundFirstSentAt = firstSentAt;
    roundSent = 0;
    roundDelivered = 0;
  }

  private void endRound(double rate, boolean limited, long now) {
    boolean grew = rate > 1.15 * delivery.best();
    // Delay that is less than one datagram at our own rate is jitter, not a queue of ours.
    long oneDatagram = (long) Math.min(datagramBytes / sendRate(), SECOND);
    boolean queued = delay.endRound(oneDatagram, now);
    boolean congested = queued || lostMoreThanUsual();
    boolean overflowed = learnFromRound(rate, limited);
    if (backloggedAt < roundFirstSentAt && !queued && isLight()) {
      // Held back, it drops its parity and packs tighter, so it would never show the link's limit.
      restart(now);
      return;
    }
    roundsInPhase += limited || phase != Phase.STARTING ? 1 : 0;
    switch (phase) {
      case STARTING -> start(limited, congested, overflowed, now);
      case PROBING -> {
        if (congested && (!grew || hasFairShare())) {
          enter(Phase.DRAINING, now);
        } else if (!congested && isRateOutdated(rate, now)) {
          restart(now);
        }
      }
      case DRAINING -> enter(grew && !hasFairShare() ? Phase.PROBING : Phase.CRUISING, now);
      case CRUISING -> cruise(grew, queued && limited, now);
    }
    trainDue =
        queued && limited && phase == Phase.CRUISING ? bottleneck.takeTrain(sendRate(), now) : 0;
    restartIfUnlimited(now);
  }

  /** Updates the rate and the usual loss, and says whether the round overflowed a queue. */
  private boolean learnFromRound(double rate, boolean limited) {
    boolean telling = isHeavy() && roundSent > LIGHT_WINDOW_BYTES;
    if (telling && roundDelivered > (usualDelivery() + chance()) * roundSent) {
      countAsUsual(roundSent, roundDelivered); // The last drain had not ended an overflow.
    }
    boolean overflowed = telling && lostMoreThanUsual();
    if (overflowed) {
      delivery.lowerTo(Math.max(rate, BACK_OFF * delivery.best()));
    }
    // A sender with little to say learns nothing of the link, unless it did better than before.
    if (limited || overflowed || rate > delivery.best()) {
      delivery.add(rate);
    }
    return overflowed;
  }

  private void start(boolean limited, boolean congested, boolean overflowed, long now) {
    if (overflowed
        || (limited
            && roundSent >= (long) START_DATAGRAMS * datagramBytes
            && roundDelivered < 0.5 * usualDelivery() * roundSent)) {
      enter(Phase.DRAINING, now); // A short queue has overflowed.
    } else if (limited && delivery.best() > 1.25 * rateAtLastGrowth) {
      rateAtLastGrowth = delivery.best();
      roundsInPhase = 0;
    } else if (!limited && !congested && isLight()) {
      roundsInPhase = 0; // It was held up by lost answers or a pause, and has caught up.
    } else if (roundsInPhase >= (isSwamped() ? 1 : 3) && delivery.best() > 0) {
      enter(congested ? Phase.DRAINING : Phase.PROBING, now);
    }
  }

  /** Whether the queue is so long that waiting for more growth would only delay urgent messages. */
  private boolean isSwamped() {
    return delay.standing() > 2 * delay.least() + LONG_QUEUE;
  }

  private void cruise(boolean grew, boolean queued, long now) {
    // The first rounds still report on the probe.
    boolean shared = queued && roundsInPhase > 1;
    long waitForRival = now + ROUND_TRIPS_TO_WAIT_FOR_RIVAL * delay.least();
    if (roundsInPhase == 1 && hasMostOfLink()) {
      yieldingUntil = waitForRival; // A probe would find little, and keep a starved TCP down.
    }
    if (shared && hasFairShare() && !delay.isFalling()) {
      // With nearly the whole link, the queue may be left over from our own probe.
      yieldingUntil = hasMostOfLink() ? now : waitForRival;
      delivery.lowerTo(Math.max(fairRate(), BACK_OFF * delivery.best()));
    }
    boolean probeIsDue =
        grew
            || roundsInPhase >= CRUISING_ROUNDS
            || now - drainUntil > SECOND + CRUISING_ROUNDS * delay.least();
    if (probeIsDue && !((shared || now < yieldingUntil) && hasFairShare())) {
      enter(Phase.PROBING, now);
    }
  }

  private boolean hasMostOfLink() {
    return delivery.best() >= BACK_OFF * bottleneck.bytesPerNano();
  }

  private double fairRate() {
    return FAIR_SHARE * bottleneck.bytesPerNano();
  }

  /** False while the bottleneck is untimed, or has plainly been timed too low. */
  private boolean hasFairShare() {
    return delivery.best() > 0.9 * fairRate() && delivery.best() < 1.25 * bottleneck.bytesPerNano();
  }

  /** Whether the rate is left over from worse times, and probing would be slow to raise it. */
  private boolean isRateOutdated(double roundRate, long now) {
    boolean unused = roundsInPhase > 1 && roundRate < 0.9 * delivery.best();
    // Starting afresh sends in bursts, which from a large window would overflow a short queue.
    return (isLight() && !hasFairShare() && (unused || delivery.best() > 1.5 * rateAtPhaseStart))
        || now - roundStart > SLOW_ROUND + 2 * delay.least();
  }

  /** A sender that has long had room to spare is not held to a rate measured back then. */
  private void restartIfUnlimited(long now) {
    if (phase != Phase.STARTING && now - limitedAt > SECOND + 10 * delay.least()) {
      restart(now);
    }
  }

  private void restart(long now) {
    enter(Phase.STARTING, now);
    rateAtLastGrowth = delivery.best() / 2;
  }

  private void enter(Phase next, long now) {
    if (phase == Phase.DRAINING) {
      drainUntil = now;
    } else if (next == Phase.DRAINING) {
      drainFrom = now;
      drainUntil = NEVER;
    }
    phase = next;
    rateAtPhaseStart = delivery.best();
    roundsInPhase = 0;
  }
}
