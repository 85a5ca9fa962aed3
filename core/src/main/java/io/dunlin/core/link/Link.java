package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;

import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.wire.Ack;
import io.dunlin.core.wire.ChannelHeader;
import io.dunlin.core.wire.Frame;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.LinkFrames.Hello;
import io.dunlin.core.wire.LinkFrames.Introduction;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.WireReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One verified neighbour at one address. A frame sent on it arrives at most once and in any order;
 * if it may not have arrived, both ends hear {@link LinkListener#onResync}.
 */
public final class Link {
  static final long LONGEST_ACK_DELAY = Group.HELLO_GAP + 50 * MILLI;

  private static final long GIVE_UP_ON_BROADCAST = 3 * Liveness.SILENCE;
  private static final long MEND_WAIT_PER_NEIGHBOUR = 12 * MILLI;
  private static final byte[] NO_FRAMES = {};

  /** A neighbour that loses more of our broadcasts than this needs its own copy of a query. */
  private static final double WELL_HEARD_LOSS = 0.35;

  private final Neighbours neighbours;
  private final Endpoint endpoint;
  private final Session session;
  private final String name;
  private final int maxDatagramBytes;
  private final RoundTrip roundTrip;
  private final Liveness liveness;
  private final Outbox outbox;
  private final Channel unicast;
  private final Recipient unicastRecipient;
  private final Recipient broadcastRecipient;
  private final List<Recipient> alone;
  private final Inbound unicastsIn = new Inbound(false);
  private final Inbound broadcastsIn = new Inbound(true);
  private final Timer ackTimer;
  private final Timer mendTimer;
  private Medium medium = new Medium();
  private @Nullable Group group;
  private Map<Integer, Integer> heardByIt = Collections.emptyMap();
  private long heardOurBroadcastAt = LONG_AGO;
  private long broadcastFailedAt = LONG_AGO;
  private boolean owesResync;

  Link(
      Neighbours neighbours,
      Endpoint endpoint,
      Session session,
      Introduction peer,
      long roundTripNanos) {
    this.neighbours = neighbours;
    this.endpoint = endpoint;
    this.session = session;
    this.name = peer.name();
    this.maxDatagramBytes =
        Math.max(
            Endpoint.MIN_DATAGRAM_BYTES,
            Math.min(endpoint.maxDatagramBytes(), peer.maxDatagramBytes()));
    this.roundTrip = new RoundTrip(roundTripNanos);
    this.liveness = new Liveness(neighbours, this);
    this.outbox = new Outbox(neighbours, this);
    this.unicast = new Channel(neighbours, new Unicast());
    this.unicastRecipient = newRecipient(peer, roundTripNanos);
    this.broadcastRecipient = newRecipient(peer, roundTripNanos);
    this.mendTimer = neighbours.context().timer(this::sendUrgentAcks);
    this.alone = List.of(unicastRecipient);
    this.ackTimer = neighbours.context().timer(now -> sendAcks(Inbound.Due.SOON, now));
  }

  public NodeId node() {
    return session.node();
  }

  public boolean isUp() {
    return liveness.isUp();
  }

  /** Whether airtime here is too dear to spend on latency. */
  public boolean isScarce(long nowNanos) {
    return medium.isScarce(nowNanos);
  }

  /** How many nodes, other than this one, share the medium. */
  public int crowd() {
    return group == null ? 1 : group.upMembers();
  }

  /** How long the neighbour may take to answer a frame. */
  public long timeoutNanos() {
    return roundTrip.timeout();
  }

  /** How many transmissions a datagram and its acknowledgement are expected to take. */
  public double expectedTransmissions() {
    return 1 / Math.max(0.01, (1 - inboundLoss()) * (1 - outboundLoss()));
  }

  /** Whether this neighbour said that it hears another one's broadcasts well. */
  public boolean hearsWell(Link other) {
    Integer loss = heardByIt.get(other.node().mark());
    return loss != null && loss < 255 * WELL_HEARD_LOSS;
  }

  public void send(byte[] frame, long nowNanos) {
    enqueue(frame, false, nowNanos);
  }

  public void send(Frame frame, long nowNanos) {
    send(frame.encode(), nowNanos);
  }

  /** Sends a frame that, where airtime is scarce, may wait a little to share a datagram. */
  public void sendUnhurried(Frame frame, long nowNanos) {
    enqueue(frame.encode(), isScarce(nowNanos), nowNanos);
  }

  /** Queues a flow that is not queued already. Higher priorities go first. */
  public void offer(Flow flow, int priority, long nowNanos) {
    outbox.offer(flow, priority, nowNanos);
  }

  /** Says that a route depends on this link, so that its failure is noticed quickly. */
  public void watch(long nowNanos) {
    liveness.watch(1, nowNanos);
  }

  public void unwatch(long nowNanos) {
    liveness.watch(-1, nowNanos);
  }

  /** Asks both ends to say again what they need of each other. */
  public void resync(long nowNanos) {
    owesResync = !isUp();
    if (isUp()) {
      send(FrameType.RESYNC.empty(), nowNanos);
      neighbours.onResync(this, nowNanos);
    }
  }

  LinkStatus status() {
    return new LinkStatus(
        node(), name, endpoint, isUp(), inboundLoss(), outboundLoss(), roundTrip.smoothed());
  }

  Endpoint endpoint() {
    return endpoint;
  }

  Session session() {
    return session;
  }

  RoundTrip roundTrip() {
    return roundTrip;
  }

  Liveness liveness() {
    return liveness;
  }

  Outbox outbox() {
    return outbox;
  }

  Channel unicast() {
    return unicast;
  }

  /** The audience of a unicast. */
  List<Recipient> alone() {
    return alone;
  }

  Recipient broadcastRecipient() {
    return broadcastRecipient;
  }

  Inbound broadcastsIn() {
    return broadcastsIn;
  }

  @Nullable Group group() {
    return group;
  }

  double inboundLoss() {
    return (prefersBroadcastFigures() ? broadcastsIn : unicastsIn).meter().loss();
  }

  double outboundLoss() {
    return (prefersBroadcastFigures() ? broadcastRecipient : unicastRecipient).loss();
  }

  /** Whether hellos can be counted on to show that this link is alive. */
  boolean usesBroadcast(long now) {
    return group != null
        && group.hearsAnyone(now)
        && !isDeafToBroadcasts(now)
        && now - Math.max(broadcastsIn.arrivedAt(), liveness.upAt()) < GIVE_UP_ON_BROADCAST;
  }

  boolean isDeafToBroadcasts(long now) {
    return now - Math.max(heardOurBroadcastAt, liveness.upAt()) > GIVE_UP_ON_BROADCAST;
  }

  void onBroadcastHeardByIt(long now) {
    heardOurBroadcastAt = now;
  }

  boolean hearsBroadcasts(long now) {
    return now - heardOurBroadcastAt < Liveness.SILENCE;
  }

  boolean hearsBroadcastsWell(long now) {
    return hearsBroadcasts(now) && broadcastRecipient.loss() < WELL_HEARD_LOSS;
  }

  /** Whether it can be in the audience of a full-sized broadcast. */
  boolean takesBroadcasts(long now) {
    return isUp()
        && group != null
        && maxDatagramBytes >= group.maxDatagramBytes()
        && hearsBroadcasts(now)
        && now - broadcastFailedAt > Liveness.SILENCE;
  }

  void enter(Group group) {
    this.group = group;
    this.medium = group.medium();
    group.members().add(this);
  }

  void onDatagram(ChannelHeader header, WireReader payload, int bytes, long now) {
    boolean broadcast = header.has(ChannelHeader.BROADCAST);
    NodeId self = neighbours.sealer().self();
    boolean addressed = header.addresses(self.mark());
    Inbound inbound = broadcast ? broadcastsIn : unicastsIn;
    int pace = inbound.onHeader(header, addressed, bytes, now);
    if (pace != 0) {
      medium.onPace(broadcast, pace, now);
    }
    medium.onDatagram(broadcast, bytes, now);
    liveness.onHeard(addressed && header.kind() == ChannelHeader.SOURCE, now);
    if (broadcast && group != null) {
      group.onHeard(now);
    }
    if (inbound.due() == Inbound.Due.NOW
        || (inbound.due() == Inbound.Due.TO_MEND && !isScarce(now))) {
      neighbours.scheduler().acknowledgeLater(this);
    } else if (inbound.due() == Inbound.Due.TO_MEND) {
      // A repair that another receiver asks for first may do for us too.
      mendTimer.setBy(
          now + neighbours.context().jitter(0, MEND_WAIT_PER_NEIGHBOUR * Math.min(crowd(), 12)));
      ackTimer.setBy(now + LONGEST_ACK_DELAY);
    } else if (inbound.due() == Inbound.Due.SOON) {
      ackTimer.setBy(now + LONGEST_ACK_DELAY);
    }
    for (Ack ack : header.acks()) {
      if (ack.senderTag() == self.tag()) {
        onAck(ack, now);
      }
    }

    if (header.kind() == ChannelHeader.PLAIN) {
      neighbours.frames().dispatch(this, payload, now);
      return;
    }
    List<byte[]> sources = new ArrayList<>(1);
    inbound.onSymbol(header, payload, sources);
    int recovered = sources.size() - (header.kind() == ChannelHeader.SOURCE ? 1 : 0);
    neighbours.context().counters().add(Counter.DATAGRAMS_RECOVERED, Math.max(0, recovered));
    for (byte[] source : sources) {
      neighbours.frames().dispatch(this, new WireReader(source), now);
    }
  }

  void onHello(Hello hello, long now) {
    heardByIt = hello.heard();
    Integer loss = heardByIt.get(neighbours.sealer().self().mark());
    if (loss != null) {
      heardOurBroadcastAt = now;
      broadcastRecipient.setLoss(loss);
      liveness.onListed(now);
    }
  }

  void probe(long now) {
    unicast.probe(unicastRecipient, now);
  }

  void onUnresponsive(Recipient recipient, long now) {
    if (recipient.equals(unicastRecipient)) {
      liveness.onUnanswered(now);
    } else {
      broadcastFailedAt = now;
      if (group != null && group.channel().giveUp(recipient, now)) {
        resync(now);
      }
    }
  }

  void onUp(long now) {
    if (group != null) {
      group.onMemberChanged(this, now);
    }
    outbox.wake();
    neighbours.onUp(this, now);
    if (owesResync) {
      resync(now);
    }
  }

  void onDown(boolean worthGreeting, long now) {
    owesResync |= outbox.dropControl();
    owesResync |= unicast.giveUp(unicastRecipient, now);
    if (group != null) {
      owesResync |= group.channel().giveUp(broadcastRecipient, now);
      group.onMemberChanged(this, now);
    }
    unicastsIn.release();
    broadcastsIn.release();
    neighbours.onDown(this, worthGreeting, now);
  }

  void close(long now) {
    liveness.close(now);
    ackTimer.cancel();
    mendTimer.cancel();
    if (group != null) {
      group.members().remove(this);
    }
  }

  void sendUrgentAcks(long now) {
    sendAcks(Inbound.Due.TO_MEND, now);
  }

  /** Adds the acknowledgements that are at least this due and fit, and returns the space left. */
  int takeAcks(Inbound.Due least, int spaceBytes, List<Ack> acks, long now) {
    for (Inbound inbound : List.of(unicastsIn, broadcastsIn)) {
      if (inbound.due().compareTo(least) >= 0 && spaceBytes > Flow.LEAST_BYTES / 2) {
        Ack ack = inbound.ack(node().tag(), now);
        int bytes = ack.encodedBytes();
        if (bytes <= spaceBytes) {
          acks.add(ack);
          inbound.onAckSent();
          spaceBytes -= bytes;
        }
      }
    }
    if (!owesAck(Inbound.Due.SOON)) {
      ackTimer.set(NEVER);
    }
    return spaceBytes;
  }

  private boolean owesAck(Inbound.Due least) {
    return unicastsIn.due().compareTo(least) >= 0 || broadcastsIn.due().compareTo(least) >= 0;
  }

  private void sendAcks(Inbound.Due least, long now) {
    // Each channel's acknowledgement fits a datagram of its own.
    for (int datagrams = 0; datagrams < 2 && owesAck(least); datagrams++) {
      unicast.sendPlain(NO_FRAMES, false, now);
    }
  }

  private void onAck(Ack ack, long now) {
    if (!ack.broadcast()) {
      if (unicast.onAck(unicastRecipient, ack, now)) {
        liveness.onProven(now);
      }
    } else if (group != null && group.channel().onAck(broadcastRecipient, ack, now)) {
      heardOurBroadcastAt = now;
      liveness.onListed(now);
    }
  }

  private void enqueue(byte[] frame, boolean mayWait, long now) {
    if (!isUp()) {
      owesResync = true;
    } else if (!outbox.add(frame, mayWait, now)) {
      // The link is hopelessly behind, and all that is queued will be asked for again.
      outbox.dropControl();
      outbox.add(FrameType.RESYNC.empty(), false, now);
    }
  }

  private boolean prefersBroadcastFigures() {
    return !unicastsIn.meter().isMeasured() && heardOurBroadcastAt != LONG_AGO;
  }

  private Recipient newRecipient(Introduction peer, long roundTripNanos) {
    return new Recipient(
        this,
        new Congestion(
            () -> medium.bytesPerNano(),
            maxDatagramBytes,
            peer.receiveBufferBytes(),
            roundTripNanos));
  }

  private final class Unicast implements Emitter.Destination {
    @Override
    public Endpoint endpoint() {
      return endpoint;
    }

    @Override
    public NodeId soleRecipient() {
      return node();
    }

    @Override
    public int maxDatagramBytes() {
      return maxDatagramBytes;
    }

    @Override
    public Medium medium() {
      return medium;
    }

    @Override
    public List<Ack> takeAcks(int spaceBytes, long now) {
      List<Ack> acks = new ArrayList<>();
      Link.this.takeAcks(Inbound.Due.IF_FREE, spaceBytes, acks, now);
      return acks;
    }
  }
}
