package io.dunlin.core.lock.raft;

import static io.dunlin.core.base.Nanos.LONG_AGO;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.link.RoundTrip;
import io.dunlin.core.lock.Repeats;
import io.microraft.model.message.AppendEntriesRequest;
import io.microraft.model.message.AppendEntriesSuccessResponse;
import io.microraft.model.message.RaftMessage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A leader's dealings with one follower. MicroRaft repeats a request only after a second, and walks
 * back through a lagging log one entry per round trip; this does both faster. It also keeps back
 * the appends that carry nothing but a commit index, which would double the traffic.
 */
final class Feed {

  private final Consumer<RaftMessage> wire;
  private final RoundTrip roundTrip;
  private final Timer repeater;
  private @Nullable RaftMessage latest;
  private long sentAt;
  private int repeats;
  private boolean repeated;
  private long shownAt = LONG_AGO;
  private long matched;
  private long logEnd = Long.MAX_VALUE;

  Feed(Context context, RoundTrip roundTrip, Consumer<RaftMessage> wire) {
    this.wire = wire;
    this.roundTrip = roundTrip;
    this.repeater = context.timer(this::repeat);
  }

  /** How much of the leader's log the follower has. */
  long matched() {
    return matched;
  }

  /** Whether the follower has just said that its log ends before this append's start. */
  boolean wouldRefuse(AppendEntriesRequest append) {
    return append.getPreviousLogIndex() > logEnd;
  }

  void send(RaftMessage request, boolean evenIfEmpty, long now) {
    latest = request;
    logEnd = Long.MAX_VALUE;
    if (MessageCodec.flow(request) != 0) {
      sentAt = now;
      repeated = false;
      repeats = 0;
      repeater.set(now + Repeats.gap(roundTrip, 0));
      wire.accept(request);
    } else if (evenIfEmpty) {
      wire.accept(request);
    }
  }

  /** Shows the follower that its leader lives, unless that has just been done. */
  void reassure(long now) {
    if (now - shownAt >= roundTrip.smoothed()) {
      resend(now);
    }
  }

  private void resend(long now) {
    if (latest != null) {
      shownAt = now;
      repeated = true;
      wire.accept(latest);
    }
  }

  void onAnswer(RaftMessage answer, long followerLogEnd, long now) {
    if (answer instanceof AppendEntriesSuccessResponse success) {
      matched = Math.max(matched, success.getLastLogIndex());
    }
    if (latest != null
        && repeater.isSet()
        && MessageCodec.flow(answer) == MessageCodec.flow(latest)) {
      repeater.cancel();
      logEnd = followerLogEnd;
      if (!repeated) {
        roundTrip.add(now - sentAt);
      }
    }
  }

  void stop() {
    repeater.cancel();
  }

  private void repeat(long now) {
    resend(now);
    repeater.set(now + Repeats.gap(roundTrip, ++repeats));
  }
}
