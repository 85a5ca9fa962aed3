package io.dunlin.core.link;

import io.dunlin.core.base.Counter;
import io.dunlin.core.wire.Ack;
import io.dunlin.core.wire.Frame;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.LinkFrames.Introduction;
import io.dunlin.core.wire.NodeId;
import java.util.ArrayList;
import java.util.List;

/**
 * One verified neighbour at one address. A frame sent on it arrives in any order and rarely twice;
 * if it may not have arrived, both ends hear {@link LinkListener#onResync}.
 */
public final class Link {
  /** After this many long rows are lost in a row, their length may be the cause. */
  private static final int SUSPICIOUS_ROWS = 4;

  private final Neighbours neighbours;
  private final Endpoint endpoint;
  private final Session session;
  private final NodeId node;
  private final String name;
  private final String site;
  private final boolean gateway;
  private final SiteTie tie;
  private final int receiveBufferBytes;
  private final PathSize pathSize;
  private final Diagnosis diagnosis;
  private final RoundTrip roundTrip;
  private final Liveness liveness;
  private final Outbox outbox;
  private final Reach reach;
  private final Intake intake;
  private Channel unicast;
  private Recipient unicastRecipient;
  private List<Recipient> alone;
  private Medium medium;
  private long earlierSentBytes;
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
    this.node = session.node();
    this.name = peer.name();
    this.site = peer.site();
    this.gateway = peer.gateway();
    this.tie = neighbours.tieTo(peer);
    this.receiveBufferBytes = peer.receiveBufferBytes();
    this.medium = new Medium(neighbours.allowances().bitsPerSecond(endpoint));
    int ceilingBytes =
        Math.min(neighbours.allowances().maxDatagramBytes(endpoint), peer.maxDatagramBytes());
    this.pathSize =
        new PathSize(neighbours, this, Math.max(Endpoint.MIN_DATAGRAM_BYTES, ceilingBytes));
    this.diagnosis = new Diagnosis(neighbours, this, name);
    this.roundTrip = new RoundTrip(roundTripNanos);
    this.liveness = new Liveness(neighbours, this);
    this.outbox = new Outbox(neighbours, this);
    openChannel();
    this.reach = new Reach(this, newRecipient());
    this.intake = new Intake(neighbours, this);
  }

  public NodeId node() {
    return node;
  }

  /** What the neighbour calls itself. */
  public String name() {
    return name;
  }

  public boolean isUp() {
    return liveness.isUp();
  }

  /** The site that the neighbour names, or empty. */
  public String site() {
    return site;
  }

  public boolean isGateway() {
    return gateway;
  }

  public SiteTie tie() {
    return tie;
  }

  /** Where the neighbour is seen from here, for another node to {@link Links#dial}. */
  public byte[] address() {
    return endpoint.encodeAddress();
  }

  /** Half the round trip with no queue. */
  public long delayNanos() {
    return Math.min(unicastRecipient.congestion().leastDelay(), roundTrip.smoothed()) / 2;
  }

  /** How much is on its way to the neighbour, or being acknowledged, when the link is full. */
  public long pathBytes() {
    return Math.max(
        unicastRecipient.congestion().pathBytes(), reach.recipient().congestion().pathBytes());
  }

  /** When the neighbour last showed that it hears this node. */
  public long provenAtNanos() {
    return liveness.provenAt();
  }

  /** Whether the neighbour has missed a hello, which is the first sign that it has gone. */
  public boolean isHelloOverdue(long nowNanos) {
    return liveness.isHelloOverdue(nowNanos);
  }

  /** Whether airtime here is too dear to spend on latency. */
  public boolean isScarce(long nowNanos) {
    return medium.isScarce(nowNanos);
  }

  /** How many times longer than usual to wait: above 1 only on the slowest of media. */
  public int tempo() {
    return Math.max(medium.tempo(), reach.tempo());
  }

  /** How many nodes, other than this one, share the medium. */
  public int crowd() {
    Group group = reach.group();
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
    return reach.hearsWell(other.node());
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

  LinkStatus status(long now) {
    Group group = reach.group();
    Congestion congestion = unicastRecipient.congestion();
    return new LinkStatus(
        node(),
        name,
        endpoint,
        isUp(),
        liveness.isOneWay(now),
        inboundLoss(),
        outboundLoss(),
        roundTrip.smoothed(),
        Math.min(congestion.leastDelay(), roundTrip.smoothed()),
        pathSize.bytes(),
        pathSize.ceilingBytes(),
        reach.verdict(now),
        group == null ? 0 : reach.recipient().loss(),
        Math.round(8e9 * congestion.deliveredBytesPerNano()),
        medium.isKnownToBeSlow() ? Math.round(8e9 * medium.bytesPerNano()) : 0,
        neighbours.allowances().bitsPerSecond(endpoint),
        isScarce(now),
        earlierSentBytes + unicast.sentBytes(),
        group == null ? 0 : group.channel().sentBytes(),
        intake.receivedBytes(),
        site,
        tie);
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

  Reach reach() {
    return reach;
  }

  Intake intake() {
    return intake;
  }

  Medium medium() {
    return medium;
  }

  PathSize pathSize() {
    return pathSize;
  }

  Diagnosis diagnosis() {
    return diagnosis;
  }

  int maxDatagramBytes() {
    return pathSize.bytes();
  }

  double unicastLoss() {
    return unicastRecipient.loss();
  }

  double inboundLoss() {
    return (prefersBroadcastFigures() ? intake.broadcasts() : intake.unicasts()).meter().loss();
  }

  double outboundLoss() {
    return (prefersBroadcastFigures() ? reach.recipient() : unicastRecipient).loss();
  }

  void enter(Group group, long now) {
    medium = group.medium();
    reach.enter(group);
    tellGroup(now);
  }

  void probe(long now) {
    unicast.probe(unicastRecipient, now);
  }

  void onAck(Ack ack, long now) {
    if (unicast.onAck(unicastRecipient, ack, now)) {
      liveness.onProven(now);
      if (unicastRecipient.headway().rowsInVain() >= SUSPICIOUS_ROWS) {
        pathSize.suspect(now);
      }
    } else {
      reach.onAck(ack, now);
    }
  }

  void onUnresponsive(Recipient recipient, long now) {
    if (recipient.equals(unicastRecipient)) {
      liveness.onUnanswered(now);
    } else if (reach.giveUp(now)) {
      resync(now);
    }
  }

  /**
   * Rows are as long as the sources that they mend, so what is in flight is beyond repair. A new
   * channel also leaves behind the loss and the rate that both ends measured in the black hole.
   */
  void onNarrowed(long now) {
    neighbours.context().count(Counter.BLACK_HOLES_FOUND);
    diagnosis.onNarrowed(pathSize.bytes());
    outbox.dropControl();
    outbox.forgetWay();
    unicast.giveUp(unicastRecipient, now);
    reach.giveUp(now);
    earlierSentBytes += unicast.sentBytes();
    openChannel();
    resync(now);
  }

  void onUp(long now) {
    tellGroup(now);
    outbox.wake();
    neighbours.onUp(this, now);
    if (owesResync) {
      resync(now);
    }
  }

  void onDown(boolean worthGreeting, long now) {
    owesResync |= outbox.dropControl();
    owesResync |= unicast.giveUp(unicastRecipient, now);
    owesResync |= reach.giveUp(now);
    tellGroup(now);
    pathSize.stop();
    intake.release();
    neighbours.onDown(this, worthGreeting, now);
  }

  void close(long now) {
    liveness.close(now);
    intake.release();
    Group group = reach.group();
    if (group != null) {
      group.members().remove(this);
    }
  }

  private void tellGroup(long now) {
    Group group = reach.group();
    if (group != null) {
      group.onMemberChanged(this, now);
    }
  }

  private void enqueue(byte[] frame, boolean mayWait, long now) {
    if (!isUp()) {
      owesResync = true;
    } else if (!outbox.add(frame, mayWait, now)) {
      // The link is hopelessly behind, and all that is queued will be asked for again.
      outbox.dropControl();
      neighbours.context().timer(this::resync).setSoon();
    }
  }

  private boolean prefersBroadcastFigures() {
    return !intake.unicasts().meter().isMeasured() && reach.hasEverHeardUs();
  }

  private void openChannel() {
    unicast = new Channel(neighbours, new Unicast());
    unicastRecipient = newRecipient();
    alone = List.of(unicastRecipient);
  }

  private Recipient newRecipient() {
    return new Recipient(
        this,
        new Congestion(
            () -> medium.bytesPerNano(),
            pathSize.bytes(),
            receiveBufferBytes,
            roundTrip.smoothed()));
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
      return pathSize.bytes();
    }

    @Override
    public boolean isNarrowing() {
      return pathSize.isNarrowing();
    }

    @Override
    public int largestAudience() {
      return 0;
    }

    @Override
    public Medium medium() {
      return medium;
    }

    @Override
    public List<Ack> takeAcks(int spaceBytes, long now) {
      List<Ack> acks = new ArrayList<>();
      intake.takeAcks(Inbound.Due.IF_FREE, spaceBytes, acks, now);
      return acks;
    }
  }
}
