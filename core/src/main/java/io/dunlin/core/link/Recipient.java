package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.MICRO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;

import io.dunlin.core.wire.Ack;

/** What a channel knows of one neighbour that it sends to, and what it is waiting to hear. */
final class Recipient {
  /** Shorter silences are a collector's pause, or a busy host. */
  private static final long LEAST_SILENCE = 500 * MILLI;

  /** After this long, a silent member of a broadcast's audience stops holding up the rest. */
  static final long HOLDS_OTHERS = 50 * MILLI;

  private static final double CLEAN_LOSS = 0.01;
  private static final int MOST_EMPTY_ACKS = 8;

  private static final long LONGEST_PROBE_GAP = 80 * MILLI;
  private static final long SCARCE_LEAST_TIMEOUT = 250 * MILLI;
  private static final int MOST_PROBES = 24;
  private static final int SCARCE_MOST_PROBES = 4;
  private static final double FALSE_ALARM_CHANCE = 1e-5;

  private final Link link;
  private final Congestion congestion;
  private final Headway headway = new Headway();
  private double loss = LossMeter.ASSUMED_LOSS;
  private double meanBurst = 1;
  private boolean apart;

  /** Acknowledgements in a row that answered only what was sent aside. */
  private int emptyAcks;

  private long ackedSequence = -1;
  private long ackedTotalBytes;
  private int receivedBytes;
  private long flightStartBytes;
  private long flightStartSequence;

  /** It is owed the sources below {@code owedTop}, and has those below {@code settledTop}. */
  private long owedTop;

  private long settledTop;
  private long owedSequence = -1;
  private long askedSequence = -1;
  private long askedAt;
  private long silentSince = NEVER;
  private long probeAt = NEVER;
  private int unansweredProbes;

  Recipient(Link link, Congestion congestion) {
    this.link = link;
    this.congestion = congestion;
  }

  Link link() {
    return link;
  }

  Congestion congestion() {
    return congestion;
  }

  Headway headway() {
    return headway;
  }

  double loss() {
    return loss;
  }

  /** Its loss, without what our own probing for capacity has added. */
  double usualLoss() {
    return Math.min(loss, 1 - congestion.usualDelivery());
  }

  void setLoss(int code) {
    loss = Math.min(code / 255.0, 0.9);
  }

  double leastRoundTrip() {
    return (double) congestion.leastDelay();
  }

  double meanBurst() {
    return meanBurst;
  }

  /** Whether it has a layer of rows to itself. */
  boolean isApart() {
    return apart;
  }

  void setApart(boolean apart) {
    this.apart = apart;
  }

  /** Whether rows sent aside are hiding that broadcasts no longer reach it. */
  boolean missesEveryBroadcast() {
    return emptyAcks >= MOST_EMPTY_ACKS;
  }

  /** Whether it has stopped answering, or its answers show a queue, which more rows would feed. */
  boolean seemsOverloaded() {
    return unansweredProbes >= 3
        || link.roundTrip().smoothed() > 2 * congestion.leastDelay() + 10 * MILLI;
  }

  long settledTop() {
    return settledTop;
  }

  long probeAt() {
    return probeAt;
  }

  int unansweredProbes() {
    return unansweredProbes;
  }

  long oldestSequenceInFlight() {
    return flightStartSequence;
  }

  long bytesInFlight(SentLog sent) {
    return sent.totalBytes() - flightStartBytes;
  }

  boolean isOwed() {
    return settledTop < owedTop;
  }

  boolean isAsked() {
    return askedSequence > ackedSequence;
  }

  /** Whether something was sent to it that it has not been asked about. */
  boolean hasUnaskedTail() {
    return isOwed() && (owedSequence > askedSequence || !isAsked());
  }

  /** Whether its latest source went after one datagram, and no later than another. */
  boolean wasLastOwedBetween(long after, long upTo) {
    return owedSequence > after && owedSequence <= upTo;
  }

  /** The channel starts to wait for it. */
  void onResume(SentLog sent, long top, long now) {
    flightStartBytes = sent.totalBytes();
    flightStartSequence = sent.nextSequence();
    settledTop = top;
    congestion.onResume(now);
  }

  void onSent(long sequence, long owedTop) {
    this.owedTop = Math.max(this.owedTop, owedTop);
    owedSequence = sequence;
  }

  void onAsked(long sequence, long now) {
    askedSequence = sequence;
    askedAt = now;
    if (probeAt == NEVER) {
      silentSince = Math.min(silentSince, now);
      long timeout = timeout(now);
      long backedOff = timeout << Math.min(unansweredProbes / 2, 10);
      probeAt = now + Math.min(backedOff, Math.max(timeout, LONGEST_PROBE_GAP));
    }
  }

  void onProbeUnanswered() {
    unansweredProbes++;
    probeAt = NEVER;
  }

  /**
   * Whether it has ignored more than its loss explains, since before a time at which someone did
   * answer.
   */
  boolean isSilentSince(long answeredAt, long now) {
    if (silentSince >= answeredAt || now - silentSince < HOLDS_OTHERS) {
      return false;
    }
    return unansweredProbes >= 3
        || (loss < CLEAN_LOSS && now - silentSince >= HOLDS_OTHERS + link.roundTrip().smoothed());
  }

  /** Whether more probes have failed than the link's loss can explain. */
  boolean isUnresponsive(long now) {
    double failure = Math.max(0.02, 1 - (1 - loss) * (1 - link.inboundLoss()));
    double needed = meanBurst * StrictMath.log(FALSE_ALARM_CHANCE) / StrictMath.log(failure);
    int most =
        link.isScarce(now) && link.reach().carriesHellos(now) ? SCARCE_MOST_PROBES : MOST_PROBES;
    if (link.liveness().isDoubted(now)) {
      return true;
    }
    return unansweredProbes >= Math.min(needed, most)
        && now - silentSince >= LEAST_SILENCE + 2 * link.roundTrip().timeout();
  }

  /** Takes an acknowledgement, and says whether it is news. */
  boolean onAck(Ack ack, SentLog sent, long now) {
    if (ack.sequence() < ackedSequence || !sent.has(ack.sequence())) {
      return false;
    }
    setLoss(ack.loss());
    meanBurst = Math.max(1, ack.burst() / 16.0);
    if (ack.sequence() == ackedSequence) {
      return true;
    }
    long sentAt = sent.sentAt(ack.sequence());
    long totalBytes = sent.totalBytesAt(ack.sequence());
    long elapsed = now - sentAt;
    long held = ack.delayMicros() * MICRO;
    // A clock's drift over a long wait could pass for a round trip of nothing.
    long roundTrip = held < elapsed / 11 * 10 ? elapsed - held : link.roundTrip().smoothed();
    link.roundTrip().add(roundTrip);
    if (totalBytes > flightStartBytes) {
      long sentBytes = totalBytes - flightStartBytes;
      // Late arrivals can push this a little over 1. A receiver that has started afresh makes it
      // wild.
      double share =
          (double) (ack.receivedBytes() - receivedBytes) / (totalBytes - ackedTotalBytes);
      share = ackedSequence < 0 || share < 0 || share > 2 ? 1 - loss : share;
      congestion.onAck(sentBytes, (long) (sentBytes * share), sentAt, roundTrip, now);
      flightStartBytes = totalBytes;
      flightStartSequence = ack.sequence();
    }
    if (totalBytes > ackedTotalBytes) {
      emptyAcks = ack.receivedBytes() == receivedBytes ? emptyAcks + 1 : 0;
    }
    ackedSequence = ack.sequence();
    ackedTotalBytes = totalBytes;
    receivedBytes = ack.receivedBytes();
    unansweredProbes = 0;
    silentSince = isAsked() ? now : NEVER;
    probeAt = isAsked() ? askedAt + timeout(now) : NEVER;
    return true;
  }

  private long timeout(long now) {
    long timeout = link.roundTrip().timeout();
    // On a contended medium, delay comes in spikes that past round trips do not predict. Elsewhere
    // a probe costs little, and a window that waits for a lost answer costs a lot.
    return link.isScarce(now)
        ? Math.max(timeout, SCARCE_LEAST_TIMEOUT * link.tempo())
        : Math.min(timeout, 3 * congestion.leastDelay() + HOLDS_OTHERS);
  }

  void onSettled(long top) {
    settledTop = Math.max(settledTop, top);
  }

  /** Stops waiting for it, and says whether any source goes unrepaired. */
  boolean giveUp() {
    boolean lost = isOwed();
    onSettled(owedTop);
    headway.onNothingMissing();
    askedSequence = ackedSequence;
    unansweredProbes = 0;
    silentSince = NEVER;
    probeAt = NEVER;
    return lost;
  }
}
