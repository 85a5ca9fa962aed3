package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;

import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.link.Inbound.Due;
import io.dunlin.core.wire.Ack;
import io.dunlin.core.wire.ChannelHeader;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.WireReader;
import java.util.ArrayList;
import java.util.List;

/** The receiving half of a link: both of the neighbour's channels, and when to acknowledge them. */
final class Intake {
  static final long LONGEST_ACK_DELAY = Group.HELLO_GAP + 50 * MILLI;

  private static final long MEND_WAIT_PER_NEIGHBOUR = 12 * MILLI;
  private static final long FAR = 8 * MILLI;
  private static final int LEAST_ACK_BYTES = 16;
  private static final byte[] NO_FRAMES = {};

  private final Neighbours neighbours;
  private final Link link;
  private final Inbound[] both = {new Inbound(-1), new Inbound(-1)};
  private final Timer ackTimer;
  private final Timer mendTimer;
  private final Timer reminder;
  private long receivedBytes;

  Intake(Neighbours neighbours, Link link) {
    this.neighbours = neighbours;
    this.link = link;
    this.ackTimer = neighbours.context().timer(now -> sendAcks(Due.SOON, now));
    this.mendTimer = neighbours.context().timer(this::sendUrgentAcks);
    this.reminder = neighbours.context().timer(this::remind);
  }

  Inbound unicasts() {
    return both[0];
  }

  Inbound broadcasts() {
    return both[1];
  }

  long receivedBytes() {
    return receivedBytes;
  }

  void onDatagram(ChannelHeader header, WireReader payload, int bytes, long now) {
    receivedBytes += bytes;
    boolean broadcast = header.has(ChannelHeader.BROADCAST) && !header.has(ChannelHeader.ASIDE);
    NodeId self = neighbours.sealer().self();
    boolean addressed = header.addresses(self.mark());
    int slot = header.has(ChannelHeader.BROADCAST) ? 1 : 0;
    if (both[slot].channel() != header.channel()) {
      both[slot] = new Inbound(header.channel()); // The neighbour sees us at another address now.
    }
    Inbound inbound = both[slot];
    long patience = link.isScarce(now) ? NEVER : link.roundTrip().smoothed() * 3 / 2;
    int pace = inbound.onHeader(header, addressed, bytes, patience, now);
    if (pace != 0) {
      link.medium().onPace(broadcast, pace, now);
    }
    link.medium().onDatagram(broadcast, bytes, now);
    link.liveness().onHeard(addressed && header.kind() == ChannelHeader.SOURCE, now);
    if (broadcast) {
      link.reach().onHeard(now);
    }
    scheduleAck(inbound, now);
    for (Ack ack : header.acks()) {
      if (ack.senderTag() == self.tag()) {
        link.onAck(ack, now);
      }
    }

    if (header.kind() == ChannelHeader.PLAIN) {
      setReminder(now);
      neighbours.frames().dispatch(link, payload, now);
      return;
    }
    List<byte[]> sources = new ArrayList<>(1);
    inbound.onSymbol(header, payload, sources);
    setReminder(now);
    int recovered = sources.size() - (header.kind() == ChannelHeader.SOURCE ? 1 : 0);
    neighbours.context().counters().add(Counter.DATAGRAMS_RECOVERED, Math.max(0, recovered));
    for (byte[] source : sources) {
      neighbours.frames().dispatch(link, new WireReader(source), now);
    }
  }

  void sendUrgentAcks(long now) {
    sendAcks(Due.TO_MEND, now);
    setReminder(now);
  }

  /** Adds the acknowledgements that are at least this due and fit, and returns the space left. */
  int takeAcks(Due least, int spaceBytes, List<Ack> acks, long now) {
    for (Inbound inbound : both) {
      if (inbound.due().compareTo(least) >= 0 && spaceBytes >= LEAST_ACK_BYTES) {
        Ack ack = inbound.ack(link.node().tag(), now);
        int bytes = ack.encodedBytes();
        if (bytes <= spaceBytes) {
          acks.add(ack);
          inbound.onAckSent(now);
          spaceBytes -= bytes;
        }
      }
    }
    if (!owesAck(Due.SOON)) {
      ackTimer.set(NEVER);
    }
    return spaceBytes;
  }

  /** Frees what is held for a neighbour that has gone. */
  void release() {
    unicasts().release();
    broadcasts().release();
    ackTimer.cancel();
    mendTimer.cancel();
    reminder.cancel();
  }

  private void remind(long now) {
    for (Inbound inbound : both) {
      if (inbound.reminderAt(retryNanos()) <= now) {
        inbound.remind();
        neighbours.scheduler().acknowledgeLater(link);
      }
    }
    // An acknowledgement that is about to go sets it again.
    if (!owesAck(Due.NOW)) {
      setReminder(now);
    }
  }

  private void setReminder(long now) {
    long retry = retryNanos();
    reminder.setExactly(
        link.delayNanos() < Parity.NEAR / 2 && !link.isScarce(now)
            ? Math.min(unicasts().reminderAt(retry), broadcasts().reminderAt(retry))
            : NEVER);
  }

  private long retryNanos() {
    return 2 * link.delayNanos() + 2 * Parity.NEAR_JITTER;
  }

  private void scheduleAck(Inbound inbound, long now) {
    Due due = inbound.due();
    long roundTrip = link.roundTrip().smoothed();
    boolean mendable = due == Due.TO_MEND && !link.isScarce(now);
    if (mendable && roundTrip > FAR && inbound.hadRowWithin(roundTrip / 4, now)) {
      // Parity is flowing, and mends most holes long before a repair could.
      ackTimer.setBy(now + LONGEST_ACK_DELAY * link.tempo());
      mendTimer.setBy(now + roundTrip / 4);
    } else if (due == Due.NOW || mendable) {
      neighbours.scheduler().acknowledgeLater(link);
    } else if (due.compareTo(Due.SOON) >= 0) {
      ackTimer.setBy(now + LONGEST_ACK_DELAY * link.tempo());
      if (due == Due.TO_MEND) {
        // A repair that another receiver asks for first may do for us too.
        long longest = MEND_WAIT_PER_NEIGHBOUR * Math.min(link.crowd(), 12) * link.tempo();
        mendTimer.setBy(now + neighbours.context().jitter(0, longest));
      }
    }
  }

  private boolean owesAck(Due least) {
    return unicasts().due().compareTo(least) >= 0 || broadcasts().due().compareTo(least) >= 0;
  }

  private void sendAcks(Due least, long now) {
    // Each channel's acknowledgement fits a datagram of its own.
    for (int datagrams = 0; datagrams < both.length && owesAck(least); datagrams++) {
      link.unicast().sendPlain(NO_FRAMES, false, now);
    }
  }
}
