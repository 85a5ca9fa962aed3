package io.dunlin.core.lock.walk;

import io.dunlin.core.base.Nanos;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.lock.Safeguard;
import io.dunlin.core.lock.walk.Walker.Objection;
import java.util.BitSet;

/**
 * Sends one bid on lap after lap, until all but l - 1 of the other members have permitted it. The
 * stamp never changes, so permissions add up over laps, late and repeated ones included.
 */
final class Search {
  private static final long SHORTEST_REST = 2 * Nanos.MILLI;
  private static final long LONGEST_REST = 500 * Nanos.MILLI;
  private static final int MOST_DOUBLINGS = 3;

  private enum State {
    NEW,
    WALKING,
    RESTING,
    DONE,
    STOPPED
  }

  final Request request;
  final LockSpec lock;
  final Bid bid;
  final long number;

  private final Member member;
  private final Tally tally;
  private final Timer lapTimer;
  private final Timer silenceTimer;
  private State state = State.NEW;
  private Trail trail;
  private long lap;
  private long sentAt;
  private long gainedAt;
  private int lapsLost;
  private int hopsSinceRest;
  private int hopsInVain;
  private boolean stalled;

  Search(Member member, Request request, LockSpec lock, long stamp) {
    this.member = member;
    this.request = request;
    this.lock = lock;
    this.bid = Bid.of(lock, stamp, member.roster.self());
    this.tally = new Tally(member.roster, lock.permits());
    this.lapTimer = member.environment.context().timer(this::onLapTimer);
    this.silenceTimer = member.environment.context().timer(this::checkSilence);
    this.trail = newTrail();
    this.number = member.add(this);
  }

  void start(long now) {
    if (state != State.NEW) {
      return;
    }
    state = State.RESTING;
    gainedAt = now;
    tally.start(now);
    Walker atHome = walker();
    member.checkPermits(atHome);
    if (atHome.objection == null && wontWait() && member.standsBefore(bid)) {
      request.fail(Problems.busy(lock));
    } else if (!settledBy(atHome, now)) {
      silenceTimer.set(now + member.environment.settings().quorumTimeout().toNanos());
      depart(now);
    }
  }

  void onReturn(Walker walker, long now) {
    if (!isUnderWay()) {
      return;
    }
    boolean current = state == State.WALKING && walker.lap.number() == lap;
    if (current) {
      member.lapTimes.onLap(now - sentAt, walker.hops);
      lapsLost = 0;
      hopsSinceRest += walker.hops;
      hopsInVain += walker.hops;
      trail = walker.trail;
    }
    if (!settledBy(walker, now) && current) {
      goOn(now);
    }
  }

  void onObjection(Objection objection) {
    request.fail(Problems.of(objection, lock, member.roster));
  }

  boolean isDone() {
    return state == State.DONE;
  }

  /** A younger bid for a semaphore may still take a permit that this one has yet to find. */
  boolean isAheadOfNewcomers() {
    return lock.permits() == 1 && tally.hasHeardAll();
  }

  void stop() {
    state = State.STOPPED;
    lapTimer.cancel();
    silenceTimer.cancel();
  }

  /** Takes in a walker's answers, and says whether the search is over. */
  private boolean settledBy(Walker walker, long now) {
    if (walker.objection != null) {
      onObjection(walker.objection);
      return true;
    }
    if (tally.add(walker, now)) {
      gainedAt = now;
      hopsSinceRest = 0;
      hopsInVain = 0;
    }
    request.onSeenByAll();
    if (tally.isEnough() || ignoresTheUnseen()) {
      stop();
      state = State.DONE;
      request.onSearchDone(now);
    } else if (wontWait() && tally.refusals() >= lock.permits()) {
      request.fail(Problems.busy(lock));
    }
    return !isUnderWay();
  }

  /** The thesis's own rule, which takes a node that the walk cannot reach for an idle one. */
  private boolean ignoresTheUnseen() {
    return !member.environment.has(Safeguard.WALK_SILENCE_HOLDS)
        && hopsSinceRest >= nodes()
        && tally.refusals() < lock.permits();
  }

  /** After a whole round that won nothing it rests, or a long hold would keep the links full. */
  private void goOn(long now) {
    if (hopsInVain > Walker.horizon(nodes())) {
      hopsInVain = 0;
      trail = newTrail();
    }
    if (hopsSinceRest >= nodes()) {
      rest(now);
    } else {
      depart(now);
    }
  }

  private void rest(long now) {
    state = State.RESTING;
    hopsSinceRest = 0;
    lapTimer.set(now + Math.min(LONGEST_REST, SHORTEST_REST + (now - gainedAt) / 4));
  }

  private void depart(long now) {
    lap++;
    if (member.environment.has(Safeguard.WALK_ORIGIN_VISITED) || trail.size() == 0) {
      trail.visit(member.neighbourhood.self());
    }
    if (member.neighbourhood.forward(walker(), now)) {
      state = State.WALKING;
      sentAt = now;
      lapTimer.set(now + (member.lapTimes.timeoutNanos(nodes()) << lapsLost));
    } else {
      rest(now);
    }
  }

  private void onLapTimer(long now) {
    if (state == State.RESTING) {
      depart(now);
    } else if (member.environment.has(Safeguard.WALK_RESTARTS)) {
      lapsLost = Math.min(MOST_DOUBLINGS, lapsLost + 1);
      trail = newTrail();
      depart(now);
    }
  }

  private void checkSilence(long now) {
    long patience =
        Math.max(
            member.environment.settings().quorumTimeout().toNanos(),
            2 * member.lapTimes.timeoutNanos(nodes()));
    silenceTimer.set(now + patience / 8);
    BitSet silent = tally.silentSince(now - patience);
    boolean blocked = tally.isBlockedBy(silent);
    if (blocked && !stalled) {
      request.ticket.stall(Problems.silent(lock, member.roster.namesOf(silent)));
    } else if (!blocked && wontWait() && tally.refusals() > 0) {
      request.fail(Problems.busy(lock));
    }
    stalled = blocked;
  }

  private Walker walker() {
    Walker.Lap name = new Walker.Lap(member.neighbourhood.self(), number, lap);
    Walker walker = new Walker(name, member.roster.fingerprint(), bid, trail);
    walker.clock = member.clock.value();
    tally.copyTo(walker);
    return walker;
  }

  private boolean isUnderWay() {
    return state == State.WALKING || state == State.RESTING;
  }

  private boolean wontWait() {
    return request.ticket.request().onlyIfFree();
  }

  /** Relays lengthen a lap as much as members do. */
  private int nodes() {
    return Math.max(member.roster.size(), trail.size());
  }

  private Trail newTrail() {
    return new Trail(member.environment.context().random().nextInt());
  }
}
