package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MILLI;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.wire.Ack;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * What one channel has in flight, and whether more may go. A broadcast keeps to the window and pace
 * of its slowest recipient, unless that one has fallen silent while others answer.
 */
final class Flight {
  /** Drivers sleep in whole milliseconds, so the pace allows a burst of this long. */
  private static final long BURST = 3 * MILLI;

  private static final long LONGEST_CATCH_UP = 100 * MILLI;
  private static final double LONGEST_GAP = 2000.0 * MILLI;

  /** A sender that has not run out of data in this much is backlogged. */
  private static final int BACKLOG_BYTES = 16 << 10;

  private static final int TRICKLE_LEEWAY = 3;

  private final SentLog sent = new SentLog();
  private final Timer wakeUp;
  private final LongSupplier cappedUntil;

  /** Those who are owed sources, or from whom an answer is awaited. */
  private final List<Recipient> waiting = new ArrayList<>();

  private @Nullable Recipient leader;
  private long lastSentAt = LONG_AGO;
  private long pacedUntil = LONG_AGO;
  private long limitedAt = LONG_AGO;
  private long answeredAt = LONG_AGO;
  private long caughtUpAtBytes;

  /** A sender that the pace held back may, if it is woken late, make up the lost time. */
  private boolean mayCatchUp;

  /** What is left of a train that times the {@link Bottleneck}. It is paid for afterwards. */
  private int trainLeft;

  private int trainAskGap = 1;

  Flight(Context context, LongSupplier cappedUntil) {
    this.cappedUntil = cappedUntil;
    this.wakeUp = context.timer(now -> {}); // The poll that it causes is all it takes.
  }

  SentLog sent() {
    return sent;
  }

  List<Recipient> waiting() {
    return waiting;
  }

  long lastSentAt() {
    return lastSentAt;
  }

  /** Until when there was last more to send than was allowed. */
  long limitedAt() {
    return limitedAt;
  }

  /** There is nothing more to send, for now. */
  void onCaughtUp() {
    caughtUpAtBytes = sent.totalBytes();
  }

  /** Starts to wait for a recipient, which needs no source below {@code top}. */
  void await(Recipient recipient, long top, long now) {
    if (!waiting.contains(recipient)) {
      waiting.add(recipient);
      recipient.congestion().onLimited(limitedAt, !isTrickling(recipient, now));
      recipient.onResume(sent, top, now);
    }
  }

  /** Takes an acknowledgement, and says whether it is news. */
  boolean onAck(Recipient recipient, Ack ack, long now) {
    boolean news = recipient.onAck(ack, sent, now);
    answeredAt = news ? now : answeredAt;
    return news;
  }

  boolean isLeftBehind(Recipient recipient, long now) {
    return recipient.isSilentSince(answeredAt, now);
  }

  /** Ask only with something to send: a refusal counts as load. */
  boolean maySend(long now) {
    boolean windowIsFull = false;
    boolean linkIsFull = false;
    for (Recipient recipient : waiting) {
      if (recipient.bytesInFlight(sent)
              >= leeway(recipient, now) * recipient.congestion().windowBytes()
          && !isLeftBehind(recipient, now)) {
        windowIsFull = true;
        // A window that filled while answers were being lost says nothing of the link's rate.
        linkIsFull |=
            recipient.unansweredProbes() == 0
                || !recipient.congestion().isLight()
                || recipient.link().isScarce(now);
      }
    }
    long allowedAt = Math.max(trainLeft > 0 ? now : pacedUntil - BURST, cappedUntil.getAsLong());
    boolean early = now < allowedAt;
    if (early) {
      wakeUp.setBy(allowedAt);
    } else if (windowIsFull
        && waiting.size() > 1
        && now - answeredAt < 10 * Recipient.HOLDS_OTHERS) {
      wakeUp.setBy(now + Recipient.HOLDS_OTHERS / 4); // One of them may be left behind by then.
    }
    mayCatchUp = !windowIsFull && (early || mayCatchUp);
    if (early || linkIsFull) {
      limitedAt = Math.max(now, allowedAt);
      for (Recipient recipient : waiting) {
        recipient.congestion().onLimited(limitedAt, !isTrickling(recipient, now));
      }
    }
    return !early && !windowIsFull;
  }

  /** To stop a trickle that has met no limit, as for a few lost answers, would only delay it. */
  private int leeway(Recipient recipient, long now) {
    return isTrickling(recipient, now)
            && recipient.congestion().isStarting()
            && !recipient.seemsOverloaded()
        ? TRICKLE_LEEWAY
        : 1;
  }

  /** Whether data is sent as it comes, over a medium with room to spare. */
  private boolean isTrickling(Recipient recipient, long now) {
    return sent.totalBytes() - caughtUpAtBytes <= BACKLOG_BYTES && !recipient.link().isScarce(now);
  }

  /** Whether the next datagram is one of the five by which a train is timed. */
  boolean marksTrain() {
    return trainLeft > 0 && (trainLeft - 1) % trainAskGap == 0;
  }

  boolean isCapped(long now) {
    return now < cappedUntil.getAsLong();
  }

  void onSent(int bytes, long now) {
    long neededFrom = sent.nextSequence();

    for (Recipient recipient : waiting) {
      neededFrom = Math.min(neededFrom, recipient.oldestSequenceInFlight());
    }
    sent.add(bytes, neededFrom, now);
    mayCatchUp &= pacedUntil < now && now - lastSentAt < LONGEST_CATCH_UP;
    pacedUntil = mayCatchUp ? pacedUntil : Math.max(pacedUntil, now);
    leader = chooseLeader(now);
    trainLeft = Math.max(0, trainLeft - 1);
    if (leader != null) {
      int train = leader.congestion().takeTrain();
      if (train > 0) {
        trainAskGap = train / 4;
        trainLeft = 4 * trainAskGap + 1;
      }
      pacedUntil +=
          (long)
              Math.min(
                  bytes / (leeway(leader, now) * leader.congestion().pacingBytesPerNano()),
                  LONGEST_GAP);
    }
    lastSentAt = now;
  }

  /**
   * One recipient sets the pace, until another is clearly slower. Under the least of all their
   * paces someone would always be draining, and the rate could only fall.
   */
  private @Nullable Recipient chooseLeader(long now) {
    Recipient slowest = null;
    double least = Double.POSITIVE_INFINITY;
    for (Recipient recipient : waiting) {
      double rate = recipient.congestion().sendRate() * (recipient.equals(leader) ? 0.75 : 1);
      if (rate < least && !isLeftBehind(recipient, now)) {
        slowest = recipient;
        least = rate;
      }
    }
    return slowest;
  }

  long leastWindowBytes() {
    long least = Long.MAX_VALUE;
    for (Recipient recipient : waiting) {
      least = Math.min(least, recipient.congestion().windowBytes());
    }
    return least;
  }

  long longestRoundTrip() {
    long longest = 0;
    for (Recipient recipient : waiting) {
      longest = Math.max(longest, recipient.link().roundTrip().smoothed());
    }
    return longest;
  }

  /** The worst among those whom the base layer serves. */
  double worst(ToDoubleFunction<Recipient> figure) {
    double worst = 0;
    for (Recipient recipient : waiting) {
      worst = Math.max(worst, recipient.isApart() ? 0 : figure.applyAsDouble(recipient));
    }
    return worst;
  }
}
