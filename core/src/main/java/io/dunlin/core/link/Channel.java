package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.MICRO;
import static io.dunlin.core.base.Nanos.MILLI;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.wire.Ack;
import io.dunlin.core.wire.ChannelHeader;
import io.dunlin.core.wire.Cover;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

  private final Neighbours neighbours;
  private final Context context;
  private final Scheduler scheduler;
  private final Emitter.Destination to;
  private final RepairWindow window = new RepairWindow();
  private final Emitter emitter;
  private final Cadence cadence = new Cadence();
  private final Parity parity = new Parity(cadence);
  private final UsualSize usualSize = new UsualSize();
  private final Layering layering = new Layering(cadence);
  private final Flight flight;
  private final Prober prober;
  private final Timer parityTimer;
  private final WireWriter source = new WireWriter();
  private final List<Recipient> sourceAudience = new ArrayList<>();
  private Cover sourceCover = Cover.USUAL;
  private boolean sendsRows;
  private boolean awaitsFlush;

  Channel(Neighbours neighbours, Emitter.Destination to) {
    this.neighbours = neighbours;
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
    return maySend(now) && !window.isFull();
  }

  /** Returns where to write frames for this audience, with at least this much room. */
  WireWriter open(List<Recipient> audience, int leastBytes, Cover cover, long now) {
    if (flowSpace() < leastBytes) {
      sendSource(now);
    }
    sourceCover = source.size() == 0 ? cover : sourceCover.orMore(cover);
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

  /** How much of that a flow, which can be cut anywhere, should fill. */
  int flowSpace() {
    return sendsRows ? Math.min(space(), usualSize.limit() - source.size()) : space();
  }

  /** Ends a turn of the scheduler. */
  void flush(long now) {
    awaitsFlush = false;
    sendSource(now);
    usualSize.endTurn();
  }

  /** Sends the source that is being packed, if any. */
  void sendSource(long now) {
    if (source.size() == 0 || sourceAudience.isEmpty()) {
      source.clear();
      return;
    }
    if (space() >= Flow.LEAST_BYTES) {
      flight.onCaughtUp();
    }
    byte[] payload = source.toByteArray();
    usualSize.onSource(payload.length);
    prober.onSource(now);
    boolean generous = isGenerous(now);
    boolean atEase = generous && cadence.isDense(now);
    boolean widen = now - cadence.lastSourceAt() < 20 * MILLI;
    SentBlock block = window.add(payload, sourceAudience, widen, to.medium().isScarce(now));
    source.clear();
    sourceAudience.clear();
    cadence.onSource(block.end(), now);
    for (Recipient recipient : block.audience()) {
      flight.await(recipient, block.end() - 1, now);
    }
    send(ChannelHeader.SOURCE, block.base(), 0, payload, prober.shouldAsk(atEase, now), now);
    to.medium().onSourceSent();
    if (emitter.isBroadcast() && neighbours.layersParity()) {
      layering.review(block, to.medium(), generous, now);
    }

    double loss = flight.worst(generous ? Recipient::loss : Recipient::usualLoss);
    loss = generous ? sourceCover.lossToInsure(loss) : loss;
    double meanBurst = flight.worst(Recipient::meanBurst);
    boolean nudges =
        atEase && parity.prefersNudges(block, flight.worst(Recipient::leastRoundTrip), now);
    sendsRows = generous && cadence.isMostlyDense() && loss > 0;
    int closingRows = nudges ? 0 : Parity.closingRows(block, loss, meanBurst, generous);
    parity.onSource(payload.length, block, loss, closingRows, generous);
    if (!nudges && !layering.apart().isEmpty()) {
      addFurtherLayers(payload.length, block, loss, closingRows, generous, now);
    }
    if (nudges) {
      nudge(now);
    } else if (block.isFull()) {
      window.needParity(block.base(), closingRows);
      if (!sendRepairs(now)) {
        scheduler.repairLater(this);
      }
    } else if (parity.canAffordRow(block)) {
      parityTimer.setBy(now + parity.spacing(loss, meanBurst, flight.longestRoundTrip()));
    }
    timeMedium(block.audience(), now);
  }

  /** Sends the rows that are due, and says whether all of them went. */
  boolean sendRepairs(long now) {
    for (Layer layer = window.nextToRepair(); layer != null; layer = window.nextToRepair()) {
      if (!maySend(now)) {
        return false;
      }
      boolean generous = isGenerous(now);
      boolean atEase = generous && cadence.isDense(now);
      boolean ask =
          (layer.sole() == null && prober.shouldAsk(atEase, now))
              || (layer.isCalledFor() && layer.rowsDue() == 1 && generous && !atEase);
      if (layer.isCalledFor() && layer.sole() == null) {
        parity.onRow(layer.block());
      }
      sendRow(layer, layer.isCalledFor() ? Counter.REPAIRS_SENT : Counter.PARITY_SENT, ask, now);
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
    parity.onAck(now);
    if (ack.pace() != 0) {
      to.medium().onPace(emitter.isBroadcast(), ack.pace(), now);
    }
    to.medium().onDelivered(emitter.isBroadcast(), recipient.congestion().deliveredBytesPerNano());
    // A row over a whole block serves more receivers, so one that is filling fast is left to fill.
    boolean generous = isGenerous(now);
    SentBlock newest = window.newest();
    boolean near = newest != null && parity.prefersNudges(newest, recipient.leastRoundTrip(), now);
    // Nearby, what left well before this was written is not on its way, but lost.
    long overdue = near ? ack.delayMicros() * MICRO - Parity.NEAR_JITTER : -1;
    long arrivedUpTo = flight.sent().lastWithin(overdue, ack.sequence());
    if (recipient.wasLastOwedBetween(ack.sequence(), arrivedUpTo)) {
      ack = ack.lackingUpTo(window.top());
    }
    window.onAck(
        recipient, ack, arrivedUpTo, generous && !near, !generous && cadence.isStreaming(now));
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
    layering.remove(recipient);
    prober.arm(now);
    return lost;
  }

  private boolean maySend(long now) {
    return !to.isNarrowing() && flight.maySend(now);
  }

  /** Whether there is capacity to spend on latency. */
  private boolean isGenerous(long now) {
    return now - flight.limitedAt() > 2 * flight.longestRoundTrip() + 10 * MILLI
        && !cadence.isTorrent()
        && !to.medium().isScarce(now);
  }

  /**
   * Sends a bare header. Whoever lacks what went before it then knows, and says so at once. A
   * steady beat shows a loss by itself.
   */
  private void nudge(long now) {
    if (!cadence.isPlain() && !flight.isCapped(now) && parity.takeNudge()) {
      emitter.emit(ChannelHeader.PLAIN, false, null, 0, NOTHING, List.of(), now);
    }
  }

  private void addFurtherLayers(
      int bytes, SentBlock block, double baseLoss, int baseRows, boolean generous, long now) {
    for (var entry : layering.apart().entrySet()) {
      Recipient recipient = entry.getKey();
      double usual = generous ? recipient.loss() : recipient.usualLoss();
      double loss = recipient.seemsOverloaded() ? 0 : usual;
      entry.getValue().onSource(bytes, block, Parity.beyond(baseLoss, loss), 0, generous);
      if (block.isFull()) {
        int rows = Parity.closingRows(block, loss, recipient.meanBurst(), generous) - baseRows;
        window.needParity(block.layerFor(recipient), rows);
      } else if (entry.getValue().canAffordRow(block)) {
        parityTimer.setBy(
            now + parity.spacing(loss, recipient.meanBurst(), flight.longestRoundTrip()));
      }
    }
  }

  private void sendParity(long now) {
    SentBlock block = window.newest();
    if (block != null) {
      spend(parity, block.base(), now);
      layering
          .apart()
          .forEach((recipient, credit) -> spend(credit, block.layerFor(recipient), now));
    }
  }

  private void spend(Parity credit, Layer layer, long now) {
    while (credit.canAffordRow(layer.block()) && !flight.isCapped(now)) {
      credit.onRow(layer.block());
      sendRow(layer, Counter.PARITY_SENT, false, now);
    }
  }

  private void sendRow(Layer layer, Counter reason, boolean ask, long now) {
    context.count(reason);
    int row = layer.nextRow();
    send(ChannelHeader.REPAIR, layer, row, layer.issueRow(flight.sent().nextSequence()), ask, now);
  }

  private void send(int kind, Layer layer, int row, byte[] payload, boolean ask, long now) {
    long sequence = flight.sent().nextSequence();
    int flags = kind | (ask ? ChannelHeader.ACK_NOW : 0);
    SentBlock block = layer.block();
    Recipient sole = layer.sole();
    List<Recipient> audience = sole == null ? block.audience() : List.of(sole);
    if (sole == null) {
      emitter.emit(flags, false, block, row, payload, audience, now);
    } else {
      emitter.emitAside(flags, block, row, payload, sole.link(), now);
    }
    for (Recipient recipient : audience) {
      if (kind == ChannelHeader.SOURCE) {
        recipient.onSent(sequence, block.end());
      } else if (ask) {
        flight.await(recipient, window.top(), now);
      }
    }
    if (ask) {
      prober.onAsked(audience, now);
    }
    prober.arm(now);
  }

  private void sendProbe(List<Recipient> overdue, long now) {
    if (overdue.stream().allMatch(Recipient::isApart)) {
      overdue.forEach(recipient -> sendProbe(List.of(recipient), recipient, now));
    } else {
      sendProbe(overdue, null, now);
    }
  }

  private void sendProbe(List<Recipient> overdue, @Nullable Recipient sole, long now) {
    SentBlock block = window.newest();
    // On a lossy link, a probe that is itself a repair saves a round trip.
    if (block != null
        && (sole == null ? flight.worst(Recipient::loss) > 0 : !sole.seemsOverloaded())
        && !to.medium().isScarce(now)
        && !(isGenerous(now) && cadence.isDense(now))
        && (sourceCover.standsAlone() || overdue.get(0).unansweredProbes() > 0)
        && block.audience().containsAll(overdue)) {
      Layer layer = sole == null ? block.base() : block.layerFor(sole);
      if (!layer.isCovered() || overdue.get(0).unansweredProbes() == 1) {
        layering.apart().getOrDefault(sole, parity).onRow(block);
        sendRow(layer, Counter.PARITY_SENT, true, now);
        return;
      }
    }
    int flags = ChannelHeader.PLAIN | ChannelHeader.ACK_NOW;
    if (sole == null) {
      emitter.emit(flags, false, null, 0, NOTHING, overdue, now);
    } else {
      emitter.emitAside(flags, null, 0, NOTHING, sole.link(), now);
    }
    prober.onAsked(overdue, now);
    prober.arm(now);
  }
}
