package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.wire.Ack;
import io.dunlin.core.wire.ChannelHeader;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * All that this node sends to one neighbour, or to one broadcast group.
 *
 * <p>Frames are packed into a source, which leaves at once and is kept in its block. Repair rows
 * follow, as {@link Parity} decides and as acknowledgements call for, until each recipient has
 * everything or has stopped answering. So a frame arrives at most once, in any order, and its loss
 * is always followed by a resync.
 */
final class Channel {
  private static final long LEAST_ASK_GAP = 5 * MILLI;
  private static final int MOST_DATAGRAMS_PER_ASK = 128;

  /** Where airtime is scarce, an acknowledgement is given time to ride on a hello. */
  private static final long PATIENT_TAIL = Link.LONGEST_ACK_DELAY + 300 * MILLI;

  private static final byte[] NOTHING = {};
  private static final byte[] PADDING =
      new WireWriter()
          .u8(FrameType.PADDING.code())
          .blob(new byte[Medium.TIMED_BYTES])
          .toByteArray();

  private final Context context;
  private final Scheduler scheduler;
  private final Emitter.Destination to;
  private final RepairWindow window;
  private final Emitter emitter;
  private final Parity parity = new Parity();
  private final Timer probeTimer;
  private final Timer parityTimer;
  private final Timer paceTimer;

  /** Those who are owed sources, or an answer from whom is awaited. */
  private final List<Recipient> waiting = new ArrayList<>();

  private final WireWriter source = new WireWriter();
  private final List<Recipient> sourceAudience = new ArrayList<>();
  private boolean awaitsFlush;
  private long askedAt = LONG_AGO;
  private long askedAtBytes;
  private long limitedAt = LONG_AGO;
  private long unaskedSince = NEVER;

  Channel(Neighbours neighbours, Emitter.Destination to) {
    this.context = neighbours.context();
    this.scheduler = neighbours.scheduler();
    this.to = to;
    // A neighbour may remember an earlier channel of ours, so numbering must start above it.
    this.window = new RepairWindow(neighbours.sealer().counter());
    this.emitter = new Emitter(neighbours, to, window);
    this.probeTimer = context.timer(this::probeOverdue);
    this.parityTimer = context.timer(this::sendParity);
    this.paceTimer = context.timer(now -> {}); // Waking the driver is all it takes.
  }

  int maxPayloadBytes() {
    return emitter.maxPayloadBytes();
  }

  boolean isSettled() {
    return source.size() == 0 && waiting.stream().noneMatch(Recipient::isOwed);
  }

  /** Whether a new source may go. Ask only with something to send: a refusal counts as load. */
  boolean hasRoom(long now) {
    if (window.isFull()) {
      for (Recipient recipient : List.copyOf(waiting)) {
        if (emitter.isBroadcast() && !recipient.holdsUpOthers(now)) {
          recipient.link().onUnresponsive(recipient, now);
        }
      }
    }
    return maySend(now) && !window.isFull();
  }

  /** Returns where to write frames for this audience, with at least this much room. */
  WireWriter open(List<Recipient> audience, int leastBytes, long now) {
    if (space() < leastBytes) {
      sendSource(now);
    }
    for (Recipient recipient : audience) {
      if (!sourceAudience.contains(recipient)) {
        sourceAudience.add(recipient);
      }
    }
    if (!awaitsFlush) {
      awaitsFlush = true;
      scheduler.flushLater(this);
    }
    return source;
  }

  int space() {
    return maxPayloadBytes() - source.size();
  }

  /** Ends a turn of the scheduler. */
  void flush(long now) {
    awaitsFlush = false;
    sendSource(now);
  }

  /** Sends the source that is being packed, if any. */
  void sendSource(long now) {
    if (source.size() == 0 || sourceAudience.isEmpty()) {
      source.clear();
      return;
    }
    byte[] payload = source.toByteArray();
    boolean generous = isGenerous(now);
    boolean widen = now - parity.lastSourceAt() < 20 * MILLI;
    SentBlock block = window.add(payload, sourceAudience, widen);
    source.clear();
    sourceAudience.clear();
    for (Recipient recipient : block.audience()) {
      await(recipient, block.end() - 1, now);
    }
    send(ChannelHeader.SOURCE, block, 0, payload, shouldAsk(now), now);
    to.medium().onSourceSent();

    double loss = worst(generous ? Recipient::loss : Recipient::usualLoss);
    parity.onSource(payload.length, block, loss, generous, now);
    if (block.isFull()) {
      window.needParity(block, Parity.closingRows(block, loss, generous));
      if (!sendRepairs(now)) {
        scheduler.repairLater(this);
      }
    } else if (parity.canAffordRow(block)) {
      parityTimer.setBy(
          now + parity.spacing(loss, worst(Recipient::meanBurst), longestRoundTrip()));
    }
    timeMedium(block.audience(), now);
  }

  /** Sends the rows that are due, and says whether all of them went. */
  boolean sendRepairs(long now) {
    for (SentBlock block = window.nextToRepair(); block != null; block = window.nextToRepair()) {
      if (!maySend(now)) {
        return false;
      }
      boolean ask =
          shouldAsk(now) || (block.isCalledFor() && block.rowsDue() == 1 && isGenerous(now));
      sendRow(block, block.isCalledFor() ? Counter.REPAIRS_SENT : Counter.PARITY_SENT, ask, now);
    }
    return true;
  }

  /** Sends frames that nothing will repair, with any acknowledgements that are due. */
  void sendPlain(byte[] frames, boolean open, long now) {
    emitter.emit(ChannelHeader.PLAIN, open, null, 0, frames, List.of(), waiting, now);
  }

  /** Follows the last datagram with padding, if the medium's rate is due to be measured. */
  void timeMedium(List<Recipient> audience, long now) {
    if (to.medium().takeTurnToTime(emitter.isBroadcast(), now)) {
      int flags = ChannelHeader.PLAIN | (to.medium().isTimed() ? 0 : ChannelHeader.ACK_NOW);
      emitter.emit(flags, false, null, 0, PADDING, audience, waiting, now);
    }
  }

  /** Asks a recipient to answer, and keeps asking until it does or is given up. */
  void probe(Recipient recipient, long now) {
    if (!recipient.isAsked() && to.medium().takeTurnToProbe(now)) {
      await(recipient, window.top(), now);
      ask(List.of(recipient), now);
    }
  }

  /** Takes an acknowledgement, and says whether it is news. */
  boolean onAck(Recipient recipient, Ack ack, long now) {
    if (!recipient.onAck(ack, emitter.sent(), now)) {
      return false;
    }
    if (ack.pace() != 0) {
      to.medium().onPace(ack.broadcast(), ack.pace(), now);
    }
    // A row over a whole block serves more receivers, so one that is filling fast is left to fill.
    boolean generous = isGenerous(now);
    window.onAck(recipient, ack, generous, !generous && parity.isStreaming(now));
    if (!recipient.isOwed() && !recipient.isAsked()) {
      waiting.remove(recipient);
    }
    if (!ack.missing().isEmpty()) {
      scheduler.repairLater(this);
    }
    armProbe(now);
    return true;
  }

  /** Stops sending to a recipient, and says whether it goes without some frames. */
  boolean giveUp(Recipient recipient, long now) {
    boolean lost = sourceAudience.remove(recipient);
    lost |= recipient.giveUp();
    waiting.remove(recipient);
    window.remove(recipient);
    armProbe(now);
    return lost;
  }

  private boolean maySend(long now) {
    boolean room = now >= emitter.nextSendAt();
    boolean windowIsFull = false;
    for (Recipient recipient : waiting) {
      if (recipient.bytesInFlight(emitter.sent()) >= recipient.congestion().windowBytes()
          && (!emitter.isBroadcast() || recipient.holdsUpOthers(now))) {
        windowIsFull = true;
      }
    }
    if (!room) {
      paceTimer.setBy(emitter.nextSendAt());
    }
    room &= !windowIsFull;

    if (!room) {
      emitter.onHeldBack(!windowIsFull);
      limitedAt = now;
      waiting.forEach(recipient -> recipient.congestion().onLimited(now));
    }
    return room;
  }

  private void await(Recipient recipient, long top, long now) {
    if (!waiting.contains(recipient)) {
      waiting.add(recipient);
      recipient.onResume(emitter.sent(), top, now);
    }
  }

  /** Whether there is capacity to spend on latency. */
  private boolean isGenerous(long now) {
    return now - limitedAt > 2 * longestRoundTrip() + 10 * MILLI && !to.medium().isScarce(now);
  }

  private boolean shouldAsk(long now) {
    boolean scarce = to.medium().isScarce(now);
    long most = (long) MOST_DATAGRAMS_PER_ASK * maxPayloadBytes();
    for (Recipient recipient : waiting) {
      most = Math.min(most, recipient.congestion().windowBytes() / (scarce ? 2 : 4));
    }
    return emitter.sent().totalBytes() + maxPayloadBytes() - askedAtBytes >= most
        || (!scarce && now - askedAt >= askGap());
  }

  private long askGap() {
    return Math.max(LEAST_ASK_GAP, longestRoundTrip() / 4);
  }

  private void sendParity(long now) {
    SentBlock block = window.newest();
    while (block != null && parity.canAffordRow(block)) {
      parity.onRow(block);
      sendRow(block, Counter.PARITY_SENT, false, now);
    }
  }

  private void sendRow(SentBlock block, Counter reason, boolean ask, long now) {
    context.count(reason);
    int row = block.nextRow();
    send(ChannelHeader.REPAIR, block, row, block.issueRow(emitter.sent().nextSequence()), ask, now);
  }

  private void send(int kind, SentBlock block, int row, byte[] payload, boolean ask, long now) {
    long sequence = emitter.sent().nextSequence();
    int flags = kind | (ask ? ChannelHeader.ACK_NOW : 0);
    emitter.emit(flags, false, block, row, payload, block.audience(), waiting, now);
    for (Recipient recipient : block.audience()) {
      if (kind == ChannelHeader.SOURCE) {
        recipient.onSent(sequence, block.end());
      }
      if (ask) {
        await(recipient, window.top(), now);
        recipient.onAsked(sequence, now);
      }
    }
    if (ask) {
      onAsked(now);
    }
    armProbe(now);
  }

  private void ask(List<Recipient> recipients, long now) {
    long sequence = emitter.sent().nextSequence();
    int flags = ChannelHeader.PLAIN | ChannelHeader.ACK_NOW;
    emitter.emit(flags, false, null, 0, NOTHING, recipients, waiting, now);
    recipients.forEach(recipient -> recipient.onAsked(sequence, now));
    onAsked(now);
    armProbe(now);
  }

  private void onAsked(long now) {
    askedAt = now;
    askedAtBytes = emitter.sent().totalBytes();
    unaskedSince = NEVER;
  }

  private void armProbe(long now) {
    long deadline = NEVER;
    boolean tail = false;
    for (Recipient recipient : waiting) {
      deadline = Math.min(deadline, recipient.probeAt());
      tail |= recipient.hasUnaskedTail();
    }
    unaskedSince = tail ? Math.min(unaskedSince, now) : NEVER;
    probeTimer.set(Math.min(deadline, tailProbeAt(now)));
  }

  private long tailProbeAt(long now) {
    if (unaskedSince == NEVER) {
      return NEVER;
    }
    boolean patient = to.medium().isScarce(now) && limitedAt < unaskedSince;
    return patient
        ? unaskedSince + PATIENT_TAIL
        : Math.max(unaskedSince, parity.lastSourceAt()) + askGap();
  }

  private void probeOverdue(long now) {
    // Probes that reopen a window pay for themselves.
    if (now - limitedAt > PATIENT_TAIL && !to.medium().takeTurnToProbe(now)) {
      probeTimer.set(now + context.jitter(100 * MILLI, 300 * MILLI));
      return;
    }
    boolean tailIsDue = tailProbeAt(now) <= now;
    List<Recipient> overdue = new ArrayList<>();
    for (Recipient recipient : List.copyOf(waiting)) {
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
    overdue.retainAll(waiting);
    SentBlock block = window.newest();
    if (overdue.isEmpty()) {
      armProbe(now);
    } else if (block != null && isWorthARow(block, overdue, now)) {
      parity.onRow(block);
      sendRow(block, Counter.PARITY_SENT, true, now);
    } else {
      ask(overdue, now);
    }
  }

  /** On a lossy link, a probe that is itself a repair saves a round trip. */
  private boolean isWorthARow(SentBlock block, List<Recipient> overdue, long now) {
    return worst(Recipient::loss) > 0
        && !to.medium().isScarce(now)
        && block.audience().containsAll(overdue)
        && (!block.isCovered() || overdue.get(0).unansweredProbes() == 1);
  }

  private double worst(ToDoubleFunction<Recipient> figure) {
    double worst = 0;
    for (Recipient recipient : waiting) {
      worst = Math.max(worst, figure.applyAsDouble(recipient));
    }
    return worst;
  }

  private long longestRoundTrip() {
    long longest = 0;
    for (Recipient recipient : waiting) {
      longest = Math.max(longest, recipient.link().roundTrip().smoothed());
    }
    return longest;
  }
}
