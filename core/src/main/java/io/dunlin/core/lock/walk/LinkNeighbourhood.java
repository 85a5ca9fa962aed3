package io.dunlin.core.lock.walk;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Counter;
import io.dunlin.core.link.Link;
import io.dunlin.core.link.LinkListener;
import io.dunlin.core.link.Links;
import io.dunlin.core.wire.NodeId;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/**
 * Carries walkers over the link layer. Among moving nodes a long walk often meets a link that has
 * just broken, so those last sent over one that goes down are sent on by another.
 */
final class LinkNeighbourhood implements Neighbourhood, LinkListener {
  private static final int MOST_REMEMBERED = 256;

  private record Hop(Link link, Walker walker, long sentAt) {
    /** Whether the link has answered since, so that the walker has most likely arrived. */
    boolean isDone() {
      return link.provenAtNanos() > sentAt + link.timeoutNanos() / 2;
    }
  }

  private final Context context;
  private final Links links;
  private final Deque<Hop> recent = new ArrayDeque<>();

  LinkNeighbourhood(Context context, Links links) {
    this.context = context;
    this.links = links;
    links.addListener(this);
  }

  @Override
  public NodeId self() {
    return links.self();
  }

  @Override
  public boolean forward(Walker walker, long nowNanos) {
    List<Link> up = links.up();
    if (up.isEmpty()) {
      context.count(Counter.DROP_NO_ROUTE);
      return false;
    }
    if (!up.stream().allMatch(link -> link.isHelloOverdue(nowNanos))) {
      up.removeIf(link -> link.isHelloOverdue(nowNanos));
    }
    // Ties fall differently each time, so that a new walk does not repeat a lost one.
    Collections.rotate(up, context.random().nextInt(up.size()));
    List<NodeId> nodes = up.stream().map(Link::node).toList();
    Link next = up.get(nodes.indexOf(walker.trail.leastRecent(nodes)));
    next.send(walker, nowNanos);
    while (!recent.isEmpty() && (recent.size() >= MOST_REMEMBERED || recent.getFirst().isDone())) {
      recent.removeFirst();
    }
    recent.add(new Hop(next, walker, nowNanos));
    return true;
  }

  @Override
  public long hopNanos() {
    return links.up().stream().mapToLong(Link::timeoutNanos).max().orElse(0) / 4;
  }

  @Override
  public void onLinkUp(Link link, long nowNanos) {}

  @Override
  public void onLinkDown(Link link, long nowNanos) {
    List<Hop> stranded =
        recent.stream().filter(hop -> hop.link().equals(link) && !hop.isDone()).toList();
    recent.removeIf(hop -> hop.link().equals(link));
    stranded.forEach(hop -> forward(hop.walker(), nowNanos));
  }
}
