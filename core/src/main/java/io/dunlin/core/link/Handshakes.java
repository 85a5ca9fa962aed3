package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.wire.ChannelHeader;
import io.dunlin.core.wire.Dispatcher;
import io.dunlin.core.wire.Frame;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.LinkFrames.Challenge;
import io.dunlin.core.wire.LinkFrames.Echo;
import io.dunlin.core.wire.LinkFrames.Hello;
import io.dunlin.core.wire.LinkFrames.Introduction;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.SealHeader.Form;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Challenges each session at each address before anything from there counts. A recording cannot
 * answer, so replaying one gains nothing, and an answer proves that the link works both ways.
 *
 * <p>Where airtime is scarce, challenges and echoes ride on hellos, or a crowd that starts together
 * would jam itself.
 */
final class Handshakes {
  /** What is assumed when the echo waited for a hello. */
  static final long UNTIMED_ROUND_TRIP = 40 * MILLI;

  private static final int MAX_PENDING = 512;
  private static final int MAX_ADDRESSES = 8;
  private static final int MAX_ECHOES = 4;
  private static final long FIRST_RETRY = 40 * MILLI;
  private static final int MOST_DOUBLINGS = 5;

  /** After this many, a suitor is asked again only if it is heard again. */
  private static final int UNPROMPTED_TRIES = 6;

  /** A challenge outlasts its tries, since a far or jammed suitor's echo comes long after them. */
  private static final long LINGER = 15 * SECOND;

  /** Replays can make us answer, so the rate of answers to any one address is bounded. */
  private static final long LEAST_GAP = 10 * MILLI;

  /** One that we keep hearing, and that never answers, may be deaf to broadcasts. */
  private static final int TRIES_BY_HELLO = 4;

  private final Context context;
  private final Neighbours neighbours;
  private final Map<Suitor, Pending> pending = new LinkedHashMap<>();
  private final Dispatcher<Heard> dispatcher = new Dispatcher<>();
  private int asking;

  /** How a datagram came. */
  enum Carrier {
    HANDSHAKE,
    BROADCAST,
    UNICAST
  }

  private record Suitor(Endpoint address, NodeId node) {}

  /** What one datagram held. */
  private static final class Heard {
    @Nullable Hello hello;
    final List<Challenge> challenges = new ArrayList<>();
    final List<Echo> echoes = new ArrayList<>();
    @Nullable Introduction introduction;
  }

  Handshakes(Neighbours neighbours) {
    this.context = neighbours.context();
    this.neighbours = neighbours;
    dispatcher.on(FrameType.HELLO, Hello::read, (heard, it, now) -> heard.hello = it);
    dispatcher.on(FrameType.ECHO, Echo::read, (heard, it, now) -> heard.echoes.add(it));
    dispatcher.on(
        FrameType.CHALLENGE, Challenge::read, (heard, it, now) -> heard.challenges.add(it));
    dispatcher.on(
        FrameType.INTRODUCTION, Introduction::read, (heard, it, now) -> heard.introduction = it);
  }

  /** Takes an authentic datagram's frames, and says whether its sender is now verified. */
  boolean onFrames(
      Endpoint from,
      SessionCipher cipher,
      long counter,
      Carrier carrier,
      WireReader frames,
      long now) {
    Heard heard = new Heard();
    int bytes =
        Sealer.OVERHEAD_BYTES + Sealer.OPEN_EXTRA_BYTES + frames.position() + frames.remaining();
    boolean open = frames.remaining() > 0;
    dispatcher.dispatch(heard, frames, now);
    Group group = neighbours.groupOf(from);
    if (group != null && open) {
      Hello hello = carrier == Carrier.BROADCAST ? heard.hello : null;
      group.onOpenDatagram(from, bytes, hello, now);
    }
    Suitor suitor = new Suitor(from, cipher.node());
    Pending asked = heard.echoes.isEmpty() ? null : pending.get(suitor);
    if (asked != null
        && heard.introduction != null
        && heard.echoes.contains(new Echo(asked.nonce))) {
      asked.end();
      // An echo that waited for a hello says little of the round trip.
      long roundTrip =
          Math.min(
              now - asked.firstAskedAt,
              carrier == Carrier.BROADCAST ? UNTIMED_ROUND_TRIP : 5 * SECOND);
      neighbours.onVerified(from, cipher, counter, heard.introduction, roundTrip, carrier, now);
    }

    int mark = neighbours.sealer().self().mark();
    List<Frame> echoes = new ArrayList<>();
    for (Challenge challenge : heard.challenges) {
      if (challenge.mark() == mark && echoes.size() < MAX_ECHOES) {
        echoes.add(new Echo(challenge.nonce()));
      }
    }
    Link link = neighbours.at(from);
    boolean verified = link != null && link.node().equals(suitor.node());
    boolean greeted = carrier == Carrier.HANDSHAKE && heard.hello != null;
    if (link != null && verified && !link.isUp()) {
      link.liveness().onHeardWhileDown(now);
    }
    if (link == null || !verified || greeted || (!link.isUp() && link.liveness().mayRetry(now))) {
      Pending stranger = pending(suitor);
      stranger.theirTempo = heard.hello == null ? stranger.theirTempo : heard.hello.tempo();
      stranger.onHeard(carrier == Carrier.BROADCAST, echoes, now);
    } else if (!echoes.isEmpty()) {
      send(from, carrier == Carrier.BROADCAST, echoes, now);
    }
    return verified;
  }

  /** How many suitors are being asked, or answered. */
  private int strangers() {
    return Math.max(1, asking);
  }

  private Pending pending(Suitor suitor) {
    if (!pending.containsKey(suitor)) {
      // One recording, replayed from many addresses, must crowd out only itself.
      List<Pending> rivals =
          pending.values().stream().filter(it -> it.suitor.node().equals(suitor.node())).toList();
      if (rivals.size() == MAX_ADDRESSES) {
        rivals.get(0).end();
      } else if (pending.size() == MAX_PENDING) {
        pending.values().iterator().next().end();
        context.count(Counter.DROP_OVERFLOW);
      }
    }
    return pending.computeIfAbsent(suitor, Pending::new);
  }

  /** Sends frames, and says whether they wait for a hello. */
  private boolean send(Endpoint to, boolean mayRideHello, List<Frame> frames, long now) {
    Group group = neighbours.groupOf(to);
    if (group != null && mayRideHello && group.isJammable(strangers(), now)) {
      group.addToHello(frames, now);
      return true;
    }
    WireWriter out = neighbours.sealer().begin().u8(ChannelHeader.HANDSHAKE);
    frames.forEach(frame -> out.raw(frame.encode()));
    if (frames.stream().anyMatch(Echo.class::isInstance)) {
      out.raw(neighbours.introduction(to).encode());
    }
    neighbours.sealer().send(to, Form.OPEN, null, now);
    return false;
  }

  private final class Pending {
    final Suitor suitor;

    // Mixed with our id, which is never used twice, so that it is fresh whatever the seed.
    final long nonce = context.random().nextLong() ^ neighbours.sealer().self().bits();
    final Timer retry = context.timer(this::onSilence);
    final Timer expiry = context.timer(now -> end());
    List<Frame> echoes = List.of();
    boolean byBroadcast;
    int theirTempo = 1;
    int tries;
    long firstAskedAt;
    long askedAt;
    long heardAt;
    long mayAnswerAt = LONG_AGO;

    Pending(Suitor suitor) {
      this.suitor = suitor;
    }

    void onHeard(boolean broadcast, List<Frame> newEchoes, long now) {
      heardAt = now;
      expiry.set(now + LINGER + 2 * twoHellos());
      boolean answerIsDue = !newEchoes.isEmpty() && now >= mayAnswerAt;
      echoes = newEchoes.isEmpty() ? echoes : newEchoes;
      if (answerIsDue || !retry.isSet()) {
        byBroadcast = broadcast;
        mayAnswerAt = answerIsDue ? now + (LEAST_GAP << doublings()) : mayAnswerAt;
        ask(now);
      }
    }

    void ask(long now) {
      asking += retry.isSet() ? 0 : 1;
      List<Frame> frames = new ArrayList<>(echoes);
      frames.add(new Challenge(suitor.node().mark(), nonce));
      int byHello = TRIES_BY_HELLO * Math.min(tempo(), 3);
      boolean mayRideHello = byBroadcast && tries % (byHello + 1) != byHello;
      boolean ridesHello = send(suitor.address(), mayRideHello, frames, now);
      // The echo may answer any try, and too long a guess is the safer.
      firstAskedAt = tries == 0 ? now : firstAskedAt;
      askedAt = now;
      long wait = Math.min((FIRST_RETRY * strangers()) << doublings(), twoHellos());
      retry.set(now + (ridesHello || isScarce(now) ? twoHellos() : wait));
      tries++;
    }

    int doublings() {
      return Math.min(tries / 2, MOST_DOUBLINGS);
    }

    void onSilence(long now) {
      asking--;
      boolean unprompted =
          tries < UNPROMPTED_TRIES && (!isScarce(now) || now - heardAt < twoHellos());
      if (unprompted || heardAt > askedAt) {
        ask(now);
      }
    }

    long twoHellos() {
      return 2 * Group.HELLO_GAP * tempo();
    }

    int tempo() {
      Group group = neighbours.groupOf(suitor.address());
      return Math.max(theirTempo, group == null ? 1 : group.medium().tempo());
    }

    boolean isScarce(long now) {
      Group group = neighbours.groupOf(suitor.address());
      return group != null && group.isJammable(strangers(), now);
    }

    void end() {
      asking -= retry.isSet() ? 1 : 0;
      retry.cancel();
      expiry.cancel();
      pending.remove(suitor);
    }
  }
}
