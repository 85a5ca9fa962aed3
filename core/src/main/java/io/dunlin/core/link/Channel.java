package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.MILLI;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.wire.Ack;
import io.dunlin.core.wire.ChannelHeader;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * All that this node sends to one neighbour, or to one broadcast group.
 *
 * <p>Frames are packed into a source, which leaves at once and is kept in its block. Repair rows
 * follow, as {@link Parity} decides and as acknowledgements call for, until each recipient has
 * everything or has stopped answering. So a frame arrives in any order, rarely twice, and its loss
 * is always followed by a resync.
 */
final class Channel {
  private static final byte[] NOTHING = {};
  private static final byte[] PADDING =
      new WireWriter()
          .u8(FrameType.PADDING.code())
          .blob(new byte[Medium.TIMED_BYTES])
          .toByteArray();

  private final Context context;
  private final Scheduler scheduler;
  private final Emitter.Destination to;
  private final RepairWindow window = new RepairWindow();
  private final Emitter emitter;
  private final Parity parity = new Parity();
  private final Flight flight;
  private final Prober prober;
  private final Timer parityTimer;
  private final WireWriter source = new WireWriter();
  private final List<Recipient> sourceAudience = new ArrayList<>();
  private boolean awaitsFlush;

  Channel(Neighbours neighbours, Emitter.Destination to) {
    this.context = neighbours.context();
    this.scheduler = neighbours.scheduler();
    this.to = to;

    this.flight = new Flight(context, () -> neighbours.allowances().nextDataAt(to.endpoint()));
    this.emitter = new Emitter(neighbours, to, window, flight);
    this.prober = new Prober(context, to, flight, this::sendProbe);
    this.parityTimer = context.timer(this::sendParity);
  }

  int maxPayloadBytes() {
    return emitter.maxPayloadBytes();
  }

  long sentBytes() {
    return flight.sent().totalBytes();
  }

  boolean isSettled() {
    return source.size() == 0 && flight.waiting().stream().noneMatch(Recipient::isOwed);
  }

  /** Whether a new source may go. Ask only with something to send: a refusal counts as load. */
  boolean hasRoom(long now) {
    if (window.isFull()) {
      for (Recipient recipient : List.copyOf(flight.waiting())) {
        if (flight.isLeftBehind(recipient, now)) {
          recipient.link().onUnresponsive(recipient, now);
        }
      }
    }
    return flight.maySend(now) && !window.isFull();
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
    prober.onSource(now);
    boolean generous = isGenerous(now);
    boolean widen = now - parity.lastSourceAt() < 20 * MILLI;
    SentBlock block = window.add(payload, sourceAudience, widen);
    source.clear();
    sourceAudience.clear();
    for (Recipient recipient : block.audience()) {
      flight.await(recipient, block.end() - 1, now);
    }
    send(ChannelHeader.SOURCE, block, 0, payload, prober.shouldAsk(now), now);
    to.medium().onSourceSent();

    double loss = flight.worst(generous ? Recipient::loss : Recipient::usualLoss);
    parity.onSource(payload.length, block, loss, generous, now);
    if (block.isFull()) {
      window.needParity(block, Parity.closingRows(block, loss, generous));
      if (!sendRepairs(now)) {
        scheduler.repairLater(this);
      }
    } else if (parity.canAffordRow(block)) {
      parityTimer.setBy(
          now
              + parity.spacing(
                  loss, flight.worst(Recipient::meanBurst), flight.longestRoundTrip()));
    }
    timeMedium(block.audience(), now);
  }

  /** Sends the rows that are due, and says whether all of them went. */
  boolean sendRepairs(long now) {
    for (SentBlock block = window.nextToRepair(); block != null; block = window.nextToRepair()) {
      if (!flight.maySend(now)) {
        return false;
      }
      boolean ask =
          prober.shouldAsk(now) || (block.isCalledFor() && block.rowsDue() == 1 && isGenerous(now));
      sendRow(block, block.isCalledFor() ? Counter.REPAIRS_SENT : Counter.PARITY_SENT, ask, now);
    }
    return true;
  }

  /** Sends frames that nothing will repair, with any acknowledgements that are due. */
  void sendPlain(byte[] frames, boolean open, long now) {
    emitter.emit(ChannelHeader.PLAIN, open, null, 0, frames, List.of(), now);
  }

  /** Follows the last datagram with padding, if the medium's rate is due to be measured. */
  void timeMedium(List<Recipient> audience, long now) {
    if (to.medium().takeTurnToTime(emitter.isBroadcast(), now)) {
      int flags = ChannelHeader.PLAIN | (to.medium().isTimed() ? 0 : ChannelHeader.ACK_NOW);
      emitter.emit(flags, false, null, 0, PADDING, audience, now);
    }
  }

  /** Asks a recipient to answer, and keeps asking until it does or is given up. */
  void probe(Recipient recipient, long now) {
    if (!recipient.isAsked() && to.medium().takeTurnToProbe(now)) {
      flight.await(recipient, window.top(), now);
      sendProbe(List.of(recipient), now);
    }
  }

  /** Takes an acknowledgement, and says whether it is news. */
  boolean onAck(Recipient recipient, Ack ack, long now) {
    if (ack.channel() != emitter.channel() || !flight.onAck(recipient, ack, now)) {
      return false;
    }
    if (ack.pace() != 0) {
      to.medium().onPace(emitter.isBroadcast(), ack.pace(), now);
    }
    to.medium().onDelivered(emitter.isBroadcast(), recipient.congestion().deliveredBytesPerNano());
    // A row over a whole block serves more receivers, so one that is filling fast is left to fill.
    boolean generous = isGenerous(now);
    window.onAck(recipient, ack, generous, !generous && parity.isStreaming(now));
    if (!recipient.isOwed() && !recipient.isAsked()) {
      flight.waiting().remove(recipient);
    }
    if (!ack.missing().isEmpty()) {
      scheduler.repairLater(this);
    }
    prober.arm(now);
    return true;
  }

  /** Stops sending to a recipient, and says whether it goes without some frames. */
  boolean giveUp(Recipient recipient, long now) {
    boolean lost = sourceAudience.remove(recipient);
    lost |= recipient.giveUp();
    flight.waiting().remove(recipient);
    window.remove(recipient);
    prober.arm(now);
    return lost;
  }

  /** Whether there is capacity to spend on latency. */
  private boolean isGenerous(long now) {
    return now - flight.limitedAt() > 2 * flight.longestRoundTrip() + 10 * MILLI
        && !parity.isTorrent()
        && !to.medium().isScarce(now);
  }

  private void sendParity(long now) {
    SentBlock block = window.newest();
    while (block != null && parity.canAffordRow(block) && !flight.isCapped(now)) {
      parity.onRow(block);
      sendRow(block, Counter.PARITY_SENT, false, now);
    }
  }

  private void sendRow(SentBlock block, Counter reason, boolean ask, long now) {
    context.count(reason);
    int row = block.nextRow();
    send(ChannelHeader.REPAIR, block, row, block.issueRow(flight.sent().nextSequence()), ask, now);
  }

  private void send(int kind, SentBlock block, int row, byte[] payload, boolean ask, long now) {
    long sequence = flight.sent().nextSequence();
    emitter.emit(
        kind | (ask ? ChannelHeader.ACK_NOW : 0),
        false,
        block,
        row,
        payload,
        block.audience(),
        now);
    for (Recipient recipient : block.audience()) {
      if (kind == ChannelHeader.SOURCE) {
        recipient.onSent(sequence, block.end());
      } else if (ask) {
        flight.await(recipient, window.top(), now);
      }
    }
    if (ask) {
      prober.onAsked(block.audience(), now);
    }
    prober.arm(now);
  }

  private void sendProbe(List<Recipient> overdue, long now) {
    SentBlock block = window.newest();
    // On a lossy link, a probe that is itself a repair saves a round trip.
    if (block != null
        && flight.worst(Recipient::loss) > 0
        && !to.medium().isScarce(now)
        && block.audience().containsAll(overdue)
        && (!block.isCovered() || overdue.get(0).unansweredProbes() == 1)) {
      parity.onRow(block);
      sendRow(block, Counter.PARITY_SENT, true, now);
    } else {
      emitter.emit(
          ChannelHeader.PLAIN | ChannelHeader.ACK_NOW, false, null, 0, NOTHING, overdue, now);
      prober.onAsked(overdue, now);
      prober.arm(now);
    }
  }
}
