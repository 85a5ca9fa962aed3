package io.dunlin.core.lock.walk;

import io.dunlin.core.lock.LockEnvironment;
import io.dunlin.core.lock.Safeguard;
import io.dunlin.core.lock.Ticket;
import io.dunlin.core.lock.walk.Walker.Objection;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node of the roster: its own requests, and its answer to the bids of others. */
final class Member {
  private static final int MAX_SEARCHES = 1024;

  /** Beyond this the disk has probably failed, and walkers are passed on with no answer. */
  private static final int MAX_HELD_FOR_SYNC = 64;

  final LockEnvironment environment;
  final Roster roster;
  final Neighbourhood neighbourhood;
  final LamportClock clock;
  final LapTimes lapTimes;

  private final Terms terms = new Terms();
  private final Map<Ticket, Request> requests = new LinkedHashMap<>();
  private final Map<Long, List<Search>> byLock = new LinkedHashMap<>();
  private int searches;
  private int heldForSync;
  private long searchesEver;

  Member(LockEnvironment environment, Roster roster, Neighbourhood neighbourhood) {
    this.environment = environment;
    this.roster = roster;
    this.neighbourhood = neighbourhood;
    this.clock = new LamportClock(environment);
    this.lapTimes = new LapTimes(neighbourhood);
  }

  void open(Ticket ticket, long now) {
    if (searches + ticket.request().locks().size() > MAX_SEARCHES) {
      ticket.fail(Problems.tooManyRequests(MAX_SEARCHES));
      return;
    }
    Request request = new Request(this, ticket);
    requests.put(ticket, request);
    request.begin(now);
  }

  void close(Ticket ticket) {
    Request request = requests.remove(ticket);
    if (request != null) {
      for (Search ended : request.end()) {
        searchesFor(ended.bid).forEach(next -> next.request.enterIfAllowed());
      }
    }
  }

  /** Lists a search among this node's own, and returns its number. */
  long add(Search search) {
    byLock.computeIfAbsent(search.bid.lock(), lock -> new ArrayList<>()).add(search);
    searches++;
    return searchesEver++;
  }

  void remove(Search search) {
    List<Search> rivals = searchesFor(search.bid);
    rivals.remove(search);
    searches--;
    if (rivals.isEmpty()) {
      byLock.remove(search.bid.lock());
    }
  }

  /** Gives stamps, in the order of their asking, to the requests that waited for this survey. */
  void onSurveyed(int members, long now) {
    clock.onSurveyed(members);
    List.copyOf(requests.values()).forEach(request -> request.stampIfSurveyed(now));
  }

  /** Takes a walker that bears this member's roster. */
  void onWalker(Walker walker, long now) {
    BitSet strangers = new BitSet();
    strangers.set(roster.size(), Roster.MAX_MEMBERS);
    walker.permitted.andNot(strangers);
    walker.refused.andNot(strangers);
    walker.required.andNot(strangers);
    if (environment.has(Safeguard.WALK_CLOCK_RAISED) || walker.bid.isSurvey()) {
      clock.raiseTo(walker.clock);
    }
    walker.clock = Math.max(walker.clock, clock.value());
    if (walker.bid.member() == roster.self()) {
      welcome(walker, now);
    } else if (walker.bid.member() >= roster.size() || heldForSync >= MAX_HELD_FOR_SYNC) {
      neighbourhood.forward(walker, now);
    } else {
      answer(walker);
      heldForSync++;
      clock.whenDurable(synced -> passOn(walker, synced), now);
    }
  }

  /** Whether one of this node's requests holds the lock against this bid, or is ahead of it. */
  boolean standsBefore(Bid bid) {
    return searchesFor(bid).stream().anyMatch(own -> standsBefore(own, bid));
  }

  /**
   * Marks a walker with what this node knows against its number of permits. Of two waiting bids
   * that disagree, the younger fails.
   */
  void checkPermits(Walker walker) {
    Bid bid = walker.bid;
    if (bid.isSurvey() || walker.objection != null) {
      return;
    }
    for (Search own : searchesFor(bid)) {
      if (own.bid.isSurvey() || own.bid.permits() == bid.permits()) {
        continue;
      }
      if (own.request.hasEntered() || own.bid.rank() < bid.rank()) {
        walker.objection = new Objection(environment.name(), own.bid.permits());
        return;
      }
      own.onObjection(new Objection(roster.names().get(bid.member()), bid.permits()));
    }
    terms.compare(walker);
    walker.required.clear(roster.self());
  }

  private void answer(Walker walker) {
    checkPermits(walker);
    if (!walker.permitted.get(roster.self())) {
      boolean refuses = standsBefore(walker.bid);
      walker.permitted.set(roster.self(), !refuses);
      walker.refused.set(roster.self(), refuses);
    }
  }

  private void passOn(Walker walker, long now) {
    heldForSync--;
    neighbourhood.forward(walker, now);
  }

  private void welcome(Walker walker, long now) {
    Search search = senderOf(walker);
    if (search != null) {
      search.onReturn(walker, now);
    } else if (!walker.lap.origin().equals(neighbourhood.self())
        && walker.hops <= LapTimes.HOPS_PER_NODE * walker.trail.size()) {
      // It may be from a namesake that must be told. After a long lap it is from a life now ended.
      walker.objection = new Objection(environment.name(), Objection.OTHER_ROSTER);
      neighbourhood.forward(walker, now);
    }
  }

  private @Nullable Search senderOf(Walker walker) {
    boolean sentInThisLife = walker.lap.origin().equals(neighbourhood.self());
    for (Search search : searchesFor(walker.bid)) {
      if ((sentInThisLife && search.number == walker.lap.search())
          || !environment.has(Safeguard.WALK_ANSWERS_MATCHED)) {
        return search;
      }
    }
    return null;
  }

  private boolean standsBefore(Search own, Bid bid) {
    if (own.bid.isSurvey() || bid.isSurvey() || own.bid.sharesGroupWith(bid)) {
      return false;
    }
    return own.request.hasEntered()
        ? environment.has(Safeguard.WALK_HOLDER_REFUSES)
        : own.bid.rank() < bid.rank();
  }

  private List<Search> searchesFor(Bid bid) {
    return byLock.getOrDefault(bid.lock(), List.of());
  }
}
