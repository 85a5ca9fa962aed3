package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Timers.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;

/**
 * Decides when a channel asks for acknowledgements: often enough to keep its window open, after its
 * last source so that a lost tail shows, and again when an answer is overdue.
 */
final class Prober {
  static final long LEAST_ASK_GAP = 5 * MILLI;
  private static final long EASY_ASK_GAP = 100 * MILLI;
  private static final int MOST_DATAGRAMS_PER_ASK = 128;

  /** Where airtime is scarce, an acknowledgement is given time to ride on a hello. */
  private static final long PATIENT_TAIL = Intake.LONGEST_ACK_DELAY + 300 * MILLI;

  private final Context context;
  private final Emitter.Destination to;
  private final Flight flight;
  private final ObjLongConsumer<List<Recipient>> sendProbe;
  private final Timer timer;
  private long askedAt = LONG_AGO;
  private long askedAtBytes;
  private long sourceAt = LONG_AGO;
  private long unaskedSince = NEVER;

  Prober(
      Context context,
      Emitter.Destination to,
      Flight flight,
      ObjLongConsumer<List<Recipient>> sendProbe) {
    this.context = context;
    this.to = to;
    this.flight = flight;
    this.sendProbe = sendProbe;
    this.timer = context.timer(this::probeOverdue);
  }

  /**
   * Whether the next datagram should ask.
   *
   * @param atEase whether more will follow soon, with capacity to spare, and so show any loss
   */
  boolean shouldAsk(boolean atEase, long now) {
    boolean scarce = to.medium().isScarce(now);
    long datagram = to.maxDatagramBytes();
    long most =
        Math.min(
            MOST_DATAGRAMS_PER_ASK * datagram,
            flight.leastWindowBytes() / (scarce || atEase ? 2 : 4));
    long gap = atEase ? Math.max(EASY_ASK_GAP, 2 * askGap()) : askGap();
    return flight.sent().totalBytes() + datagram - askedAtBytes >= most
        || (!scarce && now - askedAt >= gap)
        || flight.marksTrain();
  }

  void onSource(long now) {
    sourceAt = now;
  }

  /** The datagram just sent has asked these recipients. */
  void onAsked(List<Recipient> recipients, long now) {
    for (Recipient recipient : recipients) {
      recipient.onAsked(flight.sent().nextSequence() - 1, now);
    }
    if (recipients.size() == 1 && recipients.get(0).isApart()) {
      return; // The others are asked no later for that.
    }
    askedAt = now;
    askedAtBytes = flight.sent().totalBytes();
    unaskedSince = NEVER;
  }

  /** Sets the timer afresh, after anything was sent or acknowledged. */
  void arm(long now) {
    long deadline = NEVER;
    boolean tail = false;
    for (Recipient recipient : flight.waiting()) {
      deadline = Math.min(deadline, recipient.probeAt());
      tail |= recipient.hasUnaskedTail();
    }
    unaskedSince = tail ? Math.min(unaskedSince, now) : NEVER;
    timer.set(Math.min(deadline, tailProbeAt(now)));
  }

  private long patientTail() {
    return PATIENT_TAIL * to.medium().tempo();
  }

  private long askGap() {
    return Math.max(LEAST_ASK_GAP, flight.longestRoundTrip() / 4);
  }

  private long tailProbeAt(long now) {
    if (unaskedSince == NEVER) {
      return NEVER;
    }
    boolean patient = to.medium().isScarce(now) && flight.limitedAt() < unaskedSince;
    return patient ? unaskedSince + patientTail() : Math.max(unaskedSince, sourceAt) + askGap();
  }

  private void probeOverdue(long now) {
    // Probes that reopen a window pay for themselves.
    if (now - flight.limitedAt() > patientTail() && !to.medium().takeTurnToProbe(now)) {
      timer.set(now + context.jitter(100 * MILLI, 300 * MILLI));
      return;
    }
    boolean tailIsDue = tailProbeAt(now) <= now;
    List<Recipient> overdue = new ArrayList<>();
    for (Recipient recipient : List.copyOf(flight.waiting())) {
      if (recipient.probeAt() <= now) {
        recipient.onProbeUnanswered();
        if (recipient.isUnresponsive(now)) {
          recipient.link().onUnresponsive(recipient, now);
        } else {
          overdue.add(recipient);
        }
      } else if (tailIsDue && recipient.hasUnaskedTail()) {
        overdue.add(recipient);
      }
    }
    overdue.retainAll(flight.waiting());
    if (!overdue.isEmpty()) {
      sendProbe.accept(overdue, now);
    }
    arm(now);
  }
}
