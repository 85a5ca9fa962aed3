package io.dunlin.core.lock.walk;

import io.dunlin.core.base.Nanos;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.lock.Fence;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.lock.Safeguard;
import io.dunlin.core.lock.Ticket;
import java.util.List;

/**
 * One ticket: a search for each of its locks, all under one stamp. The oldest request anywhere then
 * waits only for holders, so taking several locks cannot deadlock.
 */
final class Request {
  private enum Stage {
    /** Learning the other members' clocks, because the store is new. */
    SURVEYING,
    /** Waiting for its stamp to be safe on disk. */
    STAMPED,
    BIDDING,
    ENTERED,
    ENDED
  }

  final Ticket ticket;

  private final Member member;
  private final Timer diskTimer;
  private Stage stage = Stage.SURVEYING;
  private List<Search> searches = List.of();

  Request(Member member, Ticket ticket) {
    this.member = member;
    this.ticket = ticket;
    this.diskTimer = member.environment.context().timer(now -> ticket.stall(Problems.DISK_STALLED));
  }

  void begin(long now) {
    stampIfSurveyed(now);
    if (stage == Stage.SURVEYING) {
      replaceSearches(Bid.SURVEY);
      searches.forEach(search -> search.start(now));
    }
  }

  void stampIfSurveyed(long now) {
    if (stage == Stage.SURVEYING
        && (member.clock.hasSurveyed(mostPermissionsNeeded())
            || !member.environment.has(Safeguard.WALK_NEW_STORE_SURVEYS))) {
      stage = Stage.STAMPED;
      replaceSearches(member.clock.tick());
      diskTimer.set(now + member.environment.settings().quorumTimeout().toNanos());
      member.clock.whenDurable(this::bid, now);
    }
  }

  boolean hasEntered() {
    return stage == Stage.ENTERED;
  }

  void onSearchDone(long now) {
    if (stage == Stage.SURVEYING && searches.stream().allMatch(Search::isDone)) {
      member.onSurveyed(mostPermissionsNeeded(), now);
    } else {
      enterIfAllowed();
    }
  }

  /** Every member's clock has passed the stamp, so any later request is younger. */
  void onSeenByAll() {
    if (stage == Stage.BIDDING && searches.stream().allMatch(Search::isAheadOfNewcomers)) {
      ticket.queue();
    }
  }

  /** A node counts as one holder to the others, so its own requests take turns as well. */
  void enterIfAllowed() {
    if (stage == Stage.BIDDING
        && searches.stream().allMatch(it -> it.isDone() && !member.standsBefore(it.bid))) {
      stage = Stage.ENTERED;
      ticket.grant(searches.stream().map(Request::fence).toList(), Nanos.NEVER);
    }
  }

  void fail(LockProblem problem) {
    searches.forEach(Search::stop);
    ticket.fail(problem);
  }

  /** Returns the searches that it had. */
  List<Search> end() {
    stage = Stage.ENDED;
    diskTimer.cancel();
    dropSearches();
    return searches;
  }

  private void bid(long now) {
    diskTimer.cancel();
    if (stage == Stage.STAMPED) {
      stage = Stage.BIDDING;
      searches.forEach(search -> search.start(now));
    }
  }

  private void replaceSearches(long stamp) {
    dropSearches();
    searches =
        ticket.request().locks().stream()
            .map(lock -> new Search(member, this, lock, stamp))
            .toList();
  }

  private void dropSearches() {
    searches.forEach(Search::stop);
    searches.forEach(member::remove);
  }

  private int mostPermissionsNeeded() {
    int fewest = ticket.request().locks().stream().mapToInt(LockSpec::permits).min().orElseThrow();
    return Math.max(0, member.roster.size() - fewest);
  }

  /** Only a mutex is entered in the order of its stamps, so only there can they fence. */
  private static Fence fence(Search search) {
    LockSpec lock = search.lock;
    boolean mutex = lock.permits() == 1 && lock.group().isEmpty();
    return new Fence(lock.name(), 0, mutex ? search.bid.rank() : 0);
  }
}
