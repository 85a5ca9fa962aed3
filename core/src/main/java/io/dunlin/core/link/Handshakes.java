package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.wire.ChannelHeader;
import io.dunlin.core.wire.Dispatcher;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.LinkFrames.Challenge;
import io.dunlin.core.wire.LinkFrames.Echo;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.SealHeader.Form;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Challenges each session at each address before anything from there counts. A recording cannot
 * answer, so replaying one gains nothing, and an answer proves that the link works both ways.
 */
final class Handshakes {
  private static final int MAX_PENDING = 512;
  private static final int MAX_TRIES = 6;
  private static final long FIRST_RETRY = 40 * MILLI;

  /** Replays can make us answer, so the rate of answers to any one address is bounded. */
  private static final long LEAST_GAP = 10 * MILLI;

  private final Context context;
  private final Sealer sealer;
  private final Neighbours neighbours;
  private final String name;
  private final int receiveBufferBytes;
  private final Map<Suitor, Pending> pending = new LinkedHashMap<>();
  private final Dispatcher<Heard> dispatcher = new Dispatcher<>();

  private record Suitor(Endpoint address, NodeId node) {}

  /** What one datagram held. */
  private static final class Heard {
    boolean greeting;
    @Nullable Challenge challenge;
    @Nullable Echo echo;
  }

  Handshakes(
      Context context, Sealer sealer, Neighbours neighbours, String name, int receiveBufferBytes) {
    this.context = context;
    this.sealer = sealer;
    this.neighbours = neighbours;
    this.name = name;
    this.receiveBufferBytes = receiveBufferBytes;
    dispatcher.on(FrameType.HELLO, (heard, body, now) -> heard.greeting = true);
    dispatcher.on(FrameType.CHALLENGE, Challenge::read, (heard, it, now) -> heard.challenge = it);
    dispatcher.on(FrameType.ECHO, Echo::read, (heard, it, now) -> heard.echo = it);
  }

  /** Takes an authentic datagram's handshake frames, and says if it led to a verified link. */
  boolean onFrames(Endpoint from, SessionCipher cipher, long counter, WireReader frames, long now) {
    Heard heard = new Heard();
    dispatcher.dispatch(heard, frames, now);
    Suitor suitor = new Suitor(from, cipher.node());
    Pending asked = pending.get(suitor);
    Echo echo = heard.echo;
    if (asked != null && echo != null && echo.nonce() == asked.nonce) {
      asked.end();
      neighbours.onVerified(from, cipher, counter, echo, now - asked.sentAt, now);
    }

    Challenge challenge = heard.challenge;
    Challenge toAnswer = challenge != null && isForUs(challenge.target()) ? challenge : null;
    Link link = neighbours.at(from);
    boolean verified = link != null && link.node().equals(suitor.node()) && link.isUp();
    if (!verified || heard.greeting) {
      challenge(suitor, toAnswer, now);
    } else if (toAnswer != null) {
      send(from, toAnswer, null);
    }
    return verified;
  }

  /** A link that we hear but cannot reach is tried again now and then. */
  void onHeardWhileDown(Link link, long now) {
    if (link.liveness().mayRetry(now)) {
      challenge(new Suitor(link.endpoint(), link.node()), null, now);
    }
  }

  private boolean isForUs(NodeId target) {
    return target.equals(sealer.self());
  }

  private void challenge(Suitor suitor, @Nullable Challenge toAnswer, long now) {
    Pending asked = pending.get(suitor);
    if (asked == null) {
      if (pending.size() == MAX_PENDING) {
        pending.values().iterator().next().end();
        context.count(Counter.DROP_OVERFLOW);
      }
      asked = new Pending(suitor);
      pending.put(suitor, asked);
    }
    boolean answerIsDue = toAnswer != null && now - asked.answeredAt >= LEAST_GAP;
    if (answerIsDue) {
      asked.toAnswer = toAnswer;
      asked.answeredAt = now;
    }
    if (answerIsDue || asked.tries == 0) {
      asked.ask(now);
    }
  }

  private void send(Endpoint to, @Nullable Challenge toAnswer, @Nullable Pending toAsk) {
    WireWriter out = sealer.begin().u8(ChannelHeader.HANDSHAKE);
    if (toAnswer != null) {
      int maxDatagramBytes = Math.min(to.maxDatagramBytes(), 0xffff);
      out.raw(new Echo(toAnswer.nonce(), maxDatagramBytes, receiveBufferBytes, name).encode());
    }
    if (toAsk != null) {
      out.raw(new Challenge(toAsk.suitor.node(), toAsk.nonce).encode());
    }
    sealer.send(to, Form.OPEN, null);
  }

  private final class Pending {
    final Suitor suitor;

    // Mixed with our id, which is never used twice, so that it is fresh whatever the seed.
    final long nonce = context.random().nextLong() ^ sealer.self().bits();
    final Timer retry = context.timer(this::onSilence);
    @Nullable Challenge toAnswer;
    int tries;
    long sentAt;
    long answeredAt = LONG_AGO;

    Pending(Suitor suitor) {
      this.suitor = suitor;
    }

    void ask(long now) {
      send(suitor.address(), toAnswer, this);
      sentAt = now;
      // A crowd that starts together must not fill the medium with retries.
      long wait = (FIRST_RETRY * pending.size()) << (Math.min(tries++, MAX_TRIES) / 2);
      retry.set(now + Math.min(wait, 2 * SECOND));
    }

    void onSilence(long now) {
      if (tries < MAX_TRIES) {
        ask(now);
      } else {
        end();
      }
    }

    void end() {
      retry.cancel();
      pending.remove(suitor);
    }
  }
}
