package io.dunlin.core.route;

import static io.dunlin.core.base.Nanos.MICRO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.link.Link;
import io.dunlin.core.link.Links;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.RouteFrames.Join;
import io.dunlin.core.wire.RouteFrames.Prune;
import io.dunlin.core.wire.RouteFrames.Query;
import io.dunlin.core.wire.RouteFrames.Refresh;
import io.dunlin.core.wire.RouteFrames.Solicit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * This node's way to one origin. Each round it hears copies of the query, relays one after a short
 * wait, and then settles on a parent. If the parent is lost it takes another at once, or asks its
 * neighbours for one.
 */
final class Route {
  private static final long SETTLE = 250 * MILLI;
  private static final long FIRST_SOLICIT_GAP = 200 * MILLI;
  private static final long SCARCE_SOLICIT_GAP = 1500 * MILLI;
  private static final int MISSED_ROUNDS = 4;

  /** About this many neighbours answer a solicitation where airtime is scarce. */
  private static final int ANSWERERS = 4;

  private final Router router;
  private final Context context;
  private final Links links;
  private final NodeId origin;
  private final Upstreams upstreams = new Upstreams();
  private final Timer relayTimer;
  private final Timer settleTimer;
  private final Timer solicitTimer;
  private final Timer joinTimer;
  private final Timer expiry;
  private Query latest;
  private long heardAt;
  private @Nullable Link parent;
  private boolean joined;
  private long mayAskAt;
  private long mayRefreshAt;
  private long solicitGap = FIRST_SOLICIT_GAP;

  Route(Router router, Context context, Links links, Query first) {
    this.router = router;
    this.context = context;
    this.links = links;
    this.origin = first.origin();
    this.latest = first;
    this.relayTimer = context.timer(this::relay);
    this.settleTimer = context.timer(this::chooseParent);
    this.solicitTimer = context.timer(this::solicit);
    this.joinTimer = context.timer(this::renewJoin);
    this.expiry = context.timer(this::expire);
  }

  @Nullable Link parent() {
    return parent;
  }

  /**
   * Where a routed frame goes: to the parent, or round it if it has fallen silent. With no good way
   * on, the neighbours are asked for one.
   */
  @Nullable Link nextHop(@Nullable Link cameFrom, long now) {
    Link usual = parent == null || parent.equals(cameFrom) ? null : parent;
    if (hasLeft() || (usual != null && !usual.isHelloOverdue(now))) {
      return usual;
    }
    Link other = upstreams.detour(cameFrom, now);
    if (other == null && !joined && now >= mayAskAt) {
      mayAskAt = now + (links.isScarce(now) ? 2 * SCARCE_SOLICIT_GAP : SECOND);
      askNeighbours(now);
    }
    return other == null ? usual : other;
  }

  boolean hasLeft() {
    return latest.leaving();
  }

  /** Takes a copy of a query, and says whether it began a round. */
  boolean onQuery(Link from, Query query, long now) {
    boolean newRound = query.round() > latest.round() || !expiry.isSet();
    upstreams.onQuery(from, query);
    if (newRound) {
      latest = query;
      heardAt = now;
      expiry.set(now + MISSED_ROUNDS * Math.max(query.periodMillis() * MILLI, SECOND));
      long longestWait = Math.min(from.crowd(), 12) * (from.isScarce(now) ? 8 * MILLI : MILLI);
      relayTimer.setBy(now + context.jitter(0, longestWait));
    }
    if (parent == null || hasLeft() || (from.equals(parent) && !upstreams.isSafe(from))) {
      chooseParent(now);
    }
    return newRound;
  }

  /** Says whether this node takes the origin's data, for itself or for its children. */
  void setJoined(boolean join, long now) {
    if (join != joined) {
      if (joined) {
        leaveParent(now);
      }
      joined = join;
      if (joined) {
        joinParent(now);
      }
    }
  }

  void onSolicit(Link from, Solicit solicit, long now) {
    drop(from, now);
    if (parent == null || (from.isScarce(now) && !drawn(ANSWERERS, from.crowd()))) {
      return;
    }
    if (upstreams.isAheadOf(solicit.round(), solicit.cost())) {
      repeatTo(from, now);
    } else if (joined || now >= mayRefreshAt) {
      mayRefreshAt = now + SECOND;
      router.send(origin, new Refresh(latest.round()));
    }
  }

  /** Gives one neighbour the current round. */
  void repeatTo(Link link, long now) {
    if (parent != null && !link.node().equals(origin) && upstreams.round() == latest.round()) {
      link.send(ourCopy(now), now);
    }
  }

  /** A neighbour no longer leads to the origin. */
  void drop(Link link, long now) {
    upstreams.remove(link);
    if (link.equals(parent)) {
      chooseParent(now);
    }
  }

  private boolean drawn(int chances, int outOf) {
    return context.random().nextInt(Math.max(1, outOf)) < chances;
  }

  private void relay(long now) {
    if (!upstreams.declare(latest.round(), parent, now)) {
      return;
    }
    List<Link> receivers = links.up();
    receivers.removeIf(
        link ->
            link.node().equals(origin)
                || (!router.children(origin).contains(link) && upstreams.hasServed(link)));
    if (!receivers.isEmpty() && now < links.nextRelayAt()) {
      // By then, others may have served them.
      relayTimer.set(links.nextRelayAt() + context.jitter(0, SETTLE));
    } else if (!receivers.isEmpty()) {
      context.count(Counter.QUERIES_SENT);
      links.announce(ourCopy(now), receivers, now);
    }
    settleTimer.setBy(now + SETTLE);
  }

  private Query ourCopy(long now) {
    // Slowed by the most that clocks drift, so that it never runs ahead of the origin's.
    long clockMicros = latest.clockMicros() + (now - heardAt) / MICRO * 98 / 100;
    return new Query(
        origin,
        latest.round(),
        upstreams.cost(),
        joined,
        clockMicros,
        latest.periodMillis(),
        latest.sought(),
        latest.advert());
  }

  private void chooseParent(long now) {
    setParent(hasLeft() ? null : upstreams.choose(parent, now), now);
  }

  private void setParent(@Nullable Link chosen, long now) {
    if (chosen == null ? parent == null : chosen.equals(parent)) {
      return;
    }
    if (joined) {
      context.count(Counter.ROUTE_CHANGES);
      leaveParent(now);
    }
    parent = chosen;
    if (joined) {
      joinParent(now);
    }
    router.onParentChanged(origin, now);
  }

  /** The wants that follow are what makes the parent a forwarder. */
  private void joinParent(long now) {
    if (parent != null) {
      parent.watch(now);
      joinTimer.set(now + ForwardingGroups.JOIN_PERIOD);
    } else if (!hasLeft()) {
      solicitGap = links.isScarce(now) ? SCARCE_SOLICIT_GAP : FIRST_SOLICIT_GAP;
      solicitTimer.setSoon();
    }
  }

  private void leaveParent(long now) {
    joinTimer.cancel();
    solicitTimer.cancel();
    if (parent != null) {
      parent.unwatch(now);
      if (parent.isUp()) {
        parent.send(new Prune(origin, router.nextSerial()), now);
      }
    }
  }

  private void renewJoin(long now) {
    if (parent != null) {
      parent.sendUnhurried(new Join(origin), now);
      joinTimer.set(now + ForwardingGroups.JOIN_PERIOD);
    }
  }

  private void askNeighbours(long now) {
    links.announce(new Solicit(origin, upstreams.round(), upstreams.cost()), links.up(), now);
  }

  private void solicit(long now) {
    askNeighbours(now);
    solicitTimer.set(now + solicitGap);
    solicitGap *= 2;
  }

  private void expire(long now) {
    setJoined(false, now);
    parent = null;
    relayTimer.cancel();
    settleTimer.cancel();
    router.onExpired(origin, now);
  }
}
