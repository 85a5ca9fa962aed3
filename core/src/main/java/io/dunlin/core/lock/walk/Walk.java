package io.dunlin.core.lock.walk;

import io.dunlin.core.base.Counter;
import io.dunlin.core.lock.LockEnvironment;
import io.dunlin.core.lock.LockProtocol;
import io.dunlin.core.lock.Ticket;
import io.dunlin.core.lock.walk.Walker.Objection;
import io.dunlin.core.wire.FrameType;
import org.jspecify.annotations.Nullable;

/**
 * Exclusion among a fixed roster of n nodes, with no voters and no leases. A bid for a lock of l
 * permits walks to the least recently visited neighbour until n - l other members have permitted
 * it. A member does so unless it holds the lock or has an older bid, by Lamport stamp.
 *
 * <p>Of any l + 1 holders, the youngest needed the permission of one of the rest. That one would
 * have refused if it held or had bid already, and a bid made afterwards would be younger still.
 *
 * <p>Every node runs this, since one outside the roster still passes walkers on.
 */
public final class Walk implements LockProtocol {
  private final LockEnvironment environment;
  private final Neighbourhood neighbourhood;
  private final Roster roster;

  /** Null on a node that only relays. */
  private final @Nullable Member member;

  public Walk(LockEnvironment environment) {
    this(environment, new LinkNeighbourhood(environment.context(), environment.links()));
    environment
        .links()
        .frames()
        .on(FrameType.WALK, Walker::read, (link, walker, now) -> onWalker(walker, now));
  }

  Walk(LockEnvironment environment, Neighbourhood neighbourhood) {
    this.environment = environment;
    this.neighbourhood = neighbourhood;
    this.roster = Roster.of(environment.settings().roster(), environment.name());
    this.member = roster.includesSelf() ? new Member(environment, roster, neighbourhood) : null;
  }

  @Override
  public void open(Ticket ticket, long nowNanos) {
    if (member == null) {
      ticket.fail(Problems.notInRoster(roster, environment.name()));
    } else if (ticket.request().pinned()) {
      ticket.fail(Problems.PINNED);
    } else {
      member.open(ticket, nowNanos);
    }
  }

  @Override
  public void close(Ticket ticket, long nowNanos) {
    if (member != null) {
      member.close(ticket);
    }
  }

  /** Nobody is told of a release: those who wait find out on their next lap. */
  @Override
  public boolean isSettled() {
    return true;
  }

  void onWalker(Walker walker, long now) {
    if (!walker.lap.origin().equals(neighbourhood.self())) {
      walker.trail.visit(neighbourhood.self());
    }
    if (++walker.hops > Walker.horizon(walker.trail.size())) {
      environment.context().count(Counter.DROP_NO_ROUTE); // Its origin has gone, or is cut off.
    } else if (member == null) {
      neighbourhood.forward(walker, now);
    } else if (walker.roster != roster.fingerprint()) {
      walker.objection = new Objection(environment.name(), Objection.OTHER_ROSTER);
      neighbourhood.forward(walker, now);
    } else {
      member.onWalker(walker, now);
    }
  }
}
