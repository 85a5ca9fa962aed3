package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.MILLI;

import io.dunlin.core.base.Counter;
import io.dunlin.core.base.FairQueue;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.wire.Cover;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What waits to go over one link: control frames first, then flows by priority and in turn. */
final class Outbox {
  private static final int MAX_CONTROL_BYTES = 4 << 20;
  private static final long TURN_PER_NEIGHBOUR = 4 * MILLI;
  private static final long LONGEST_WAIT_FOR_COMPANY = 400 * MILLI;

  private final Neighbours neighbours;
  private final Link link;
  private final ArrayDeque<byte[]> control = new ArrayDeque<>();
  private final FairQueue<Flow> flows = new FairQueue<>();
  private final Timer patience;
  private final Timer turn;
  private long flowsFrom;
  private long servedAt;
  private @Nullable Way way;
  private int controlBytes;
  private boolean controlIsDue;

  /** The channel that serves an audience, and the part of it that is served. */
  private record Way(
      List<Link> audience,
      long chosenAt,
      Channel channel,
      List<Link> receivers,
      List<Recipient> recipients) {}

  Outbox(Neighbours neighbours, Link link) {
    this.neighbours = neighbours;
    this.link = link;
    this.turn = neighbours.context().timer(now -> wake());
    this.patience = neighbours.context().timer(now -> release());
  }

  /** Queues a frame, and says whether there was room for it. */
  boolean add(byte[] frame, boolean mayWait, long now) {
    if (controlBytes + frame.length > MAX_CONTROL_BYTES) {
      neighbours.context().count(Counter.DROP_OVERFLOW);
      return false;
    }
    control.add(frame);
    controlBytes += frame.length;
    if (mayWait) {
      patience.setBy(now + LONGEST_WAIT_FOR_COMPANY * link.tempo());
    } else {
      release();
    }
    return true;
  }

  void offer(Flow flow, int priority, long now) {
    if (flows.peek() == null && link.isScarce(now) && link.crowd() > 1) {
      // Relays that heard the same datagram may be hidden from each other, and would collide.
      flowsFrom =
          now + neighbours.context().jitter(0, TURN_PER_NEIGHBOUR * Math.min(link.crowd() - 1, 10));
    }
    flows.add(priority, flow);
    wake();
  }

  void wake() {
    neighbours.scheduler().serveLater(link);
  }

  /** The priority of what would go next. Control is above every flow. */
  int urgency() {
    return controlIsDue ? Integer.MAX_VALUE : flows.firstPriority();
  }

  /** When a flow last had its turn. */
  long servedAt() {
    return servedAt;
  }

  /** The link has a new channel, so no way through the old one may be used again. */
  void forgetWay() {
    way = null;
  }

  boolean hasControl() {
    return !control.isEmpty();
  }

  boolean hasWork() {
    return link.isUp() && (controlIsDue || flows.peek() != null);
  }

  /** Drops the control frames, and says whether there were any. */
  boolean dropControl() {
    boolean any = hasControl();
    control.clear();
    controlBytes = 0;
    controlIsDue = false;
    patience.cancel();
    return any;
  }

  /** Packs up to one datagram, and says whether it is worth calling again. */
  boolean sendSome(long now) {
    // A radio repeats a unicast many times before it gives up on a neighbour that has gone.
    if (!hasWork() || link.liveness().isDoubted(now)) {
      return false;
    }
    if (controlIsDue) {
      Medium medium = link.medium();
      if (!medium.isThronged() || now >= medium.control().nextFrameAt()) {
        return sendControl(now);
      }
      turn.setBy(medium.control().nextFrameAt());
      if (flows.peek() == null) {
        return false;
      }
    }
    long allowedAt = Math.max(flowsFrom, link.medium().nextDataAt());
    if (now < allowedAt) {
      turn.setBy(allowedAt);
    }
    return now >= allowedAt && sendFlow(now);
  }

  private void release() {
    controlIsDue = hasControl();
    wake();
  }

  private boolean sendControl(long now) {
    Channel channel = link.unicast();
    if (!channel.hasRoom(now)) {
      return false;
    }
    WireWriter out = channel.open(link.alone(), control.getFirst().length, Cover.USUAL, now);
    int queuedBytes = controlBytes;
    while (hasControl() && control.getFirst().length <= channel.space()) {
      controlBytes -= control.getFirst().length;
      out.raw(control.removeFirst());
    }
    if (link.medium().isThronged()) {
      link.medium().onControlSent(false, queuedBytes - controlBytes, now);
    }
    if (!hasControl()) {
      dropControl();
    }
    return true;
  }

  private boolean sendFlow(long now) {
    Flow flow = flows.peek();
    List<Link> audience = flow == null ? List.of() : flow.audience(now);
    if (flow == null || audience.isEmpty()) {
      flows.poll();
      return true;
    }
    if (way == null || way.chosenAt() != now || !way.audience().equals(audience)) {
      way = chooseWay(audience, now);
    }
    Way chosen = way;
    Channel channel = chosen.channel();
    if (!channel.hasRoom(now)) {
      return false;
    }
    flow.write(
        channel.open(chosen.recipients(), Flow.LEAST_BYTES, flow.cover(), now),
        channel.flowSpace(),
        chosen.receivers());
    if (channel.space() < Flow.LEAST_BYTES) {
      channel.sendSource(now);
      link.pathSize().onFilled(now);
    }
    flows.rotate();
    servedAt = now;
    return true;
  }

  private Way chooseWay(List<Link> audience, long now) {
    Group group = link.reach().group();
    if (group != null && audience.size() > 1) {
      List<Link> receivers = group.worthABroadcast(audience, now);
      if (receivers.contains(link)) {
        List<Recipient> recipients = new ArrayList<>(receivers.size());
        receivers.forEach(receiver -> recipients.add(receiver.reach().recipient()));
        return new Way(audience, now, group.channel(), receivers, recipients);
      }
    }
    return new Way(audience, now, link.unicast(), List.of(link), link.alone());
  }
}
