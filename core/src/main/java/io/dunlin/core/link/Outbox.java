package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.MILLI;

import io.dunlin.core.base.Counter;
import io.dunlin.core.base.FairQueue;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayDeque;
import java.util.List;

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
  private int controlBytes;
  private boolean controlIsDue;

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
      patience.setBy(now + LONGEST_WAIT_FOR_COMPANY);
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
      turn.set(flowsFrom);
    }
    flows.add(priority, flow);
    wake();
  }

  void wake() {
    neighbours.scheduler().serveLater(link);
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
    return controlIsDue ? sendControl(now) : now >= flowsFrom && sendFlow(now);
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
    WireWriter out = channel.open(link.alone(), control.getFirst().length, now);
    while (hasControl() && control.getFirst().length <= channel.space()) {
      controlBytes -= control.getFirst().length;
      out.raw(control.removeFirst());
    }
    if (!hasControl()) {
      dropControl();
    }
    return true;
  }

  private boolean sendFlow(long now) {
    Flow flow = flows.peek();
    List<Link> audience = flow == null ? List.of() : flow.audience();
    if (flow == null || audience.isEmpty()) {
      flows.poll();
      return true;
    }
    Group group = link.group();
    List<Link> receivers =
        group == null || audience.size() == 1 ? List.of() : group.worthABroadcast(audience, now);
    Channel channel = link.unicast();
    List<Recipient> recipients = link.alone();
    if (group != null && receivers.contains(link)) {
      channel = group.channel();
      recipients = receivers.stream().map(Link::broadcastRecipient).toList();
    } else {
      receivers = List.of(link);
    }
    if (!channel.hasRoom(now)) {
      return false;
    }
    flow.write(channel.open(recipients, Flow.LEAST_BYTES, now), channel.space(), receivers);
    if (channel.space() < Flow.LEAST_BYTES) {
      channel.sendSource(now);
    }
    flows.rotate();
    return true;
  }
}
