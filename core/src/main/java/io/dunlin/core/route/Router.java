package io.dunlin.core.route;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Counter;
import io.dunlin.core.link.Link;
import io.dunlin.core.link.LinkListener;
import io.dunlin.core.link.Links;
import io.dunlin.core.wire.Dispatcher;
import io.dunlin.core.wire.Frame;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.RouteFrames.Prune;
import io.dunlin.core.wire.RouteFrames.Query;
import io.dunlin.core.wire.RouteFrames.Refresh;
import io.dunlin.core.wire.RouteFrames.Routed;
import io.dunlin.core.wire.RouteFrames.Solicit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The routing layer's front. Origins flood queries, every node remembers a parent toward each, and
 * a node joins a forwarding group by asking its parent for data.
 */
public final class Router implements LinkListener {
  private static final int MAX_ORIGINS = 4096;

  private final Context context;
  private final Links links;
  private final RouteListener listener;
  private final Map<NodeId, Route> routes = new LinkedHashMap<>();
  private final Beacon beacon;
  private final ForwardingGroups groups;
  private final Unicast unicast;
  private long serial;

  public Router(Context context, Links links, RouteListener listener) {
    this.context = context;
    this.links = links;
    this.listener = listener;
    this.beacon = new Beacon(context, links, routes::size);
    this.groups = new ForwardingGroups(context, listener);
    this.unicast = new Unicast(context, links.self(), routes::get);
    links.addListener(this);
    Dispatcher<Link> frames = links.frames();
    frames.on(FrameType.QUERY, Query::read, this::onQuery);
    frames.on(FrameType.SOLICIT, Solicit::read, this::onSolicit);
    frames.on(FrameType.ROUTED, Routed::read, unicast::onRouted);
    frames.on(FrameType.JOIN, NodeId::read, (link, to, now) -> groups.onJoin(to, link, now));
    frames.on(FrameType.PRUNE, Prune::read, groups::onPrune);
    frames()
        .on(FrameType.REFRESH, Refresh::read, (from, it, now) -> beacon.onRefresh(it.round(), now));
  }

  public Beacon beacon() {
    return beacon;
  }

  /** Where the layers above register for frames that other nodes send to this one. */
  public Dispatcher<NodeId> frames() {
    return unicast.frames();
  }

  /** The neighbour to ask for an origin's data, if there is one. */
  public @Nullable Link parent(NodeId origin) {
    Route route = routes.get(origin);
    return route == null ? null : route.parent();
  }

  /** Says whether this node takes an origin's data, for itself or for its children. */
  public void setJoined(NodeId origin, boolean joined, long nowNanos) {
    Route route = routes.get(origin);
    if (route != null) {
      route.setJoined(joined, nowNanos);
    }
  }

  /** Numbers this node's requests for data and its prunes, which a link may reorder. */
  public long nextSerial() {
    return serial++;
  }

  /** Puts a neighbour that asks for an origin's data in that origin's forwarding group. */
  public void admit(NodeId origin, Link child, long serial, long nowNanos) {
    groups.admit(origin, child, serial, nowNanos);
  }

  /** Sends a frame to a node. It may be lost, so repeat it until it is answered. */
  public void send(NodeId to, Frame frame) {
    unicast.send(to, frame.encode(), true);
  }

  public void send(NodeId to, FrameType bodiless) {
    unicast.send(to, bodiless.empty(), true);
  }

  /** Sends a frame that, where airtime is scarce, may wait at each hop to share a datagram. */
  public void sendUnhurried(NodeId to, Frame frame) {
    unicast.send(to, frame.encode(), false);
  }

  @Override
  public void onLinkUp(Link link, long nowNanos) {
    if (!link.isScarce(nowNanos)) {
      beacon.repeatTo(link, nowNanos);
      routes.values().forEach(route -> route.repeatTo(link, nowNanos));
    }
  }

  @Override
  public void onLinkDown(Link link, long nowNanos) {
    List.copyOf(routes.values()).forEach(route -> route.drop(link, nowNanos));
    groups.onLinkDown(link, nowNanos);
    unicast.onLinkDown(link, nowNanos);
  }

  @Override
  public void onResync(Link link, long nowNanos) {
    for (NodeId origin : List.copyOf(routes.keySet())) {
      if (link.equals(parent(origin))) {
        listener.onParentChanged(origin, nowNanos);
      }
    }
  }

  Set<Link> children(NodeId origin) {
    return groups.of(origin);
  }

  void onParentChanged(NodeId origin, long now) {
    if (parent(origin) != null) {
      unicast.onNewParent(origin, now);
    }
    listener.onParentChanged(origin, now);
  }

  void onExpired(NodeId origin, long now) {
    routes.remove(origin);
    listener.onParentChanged(origin, now);
  }

  private void onQuery(Link from, Query query, long now) {
    if (query.origin().equals(links.self()) || !from.isUp()) {
      return;
    }
    if (routes.size() >= MAX_ORIGINS && !routes.containsKey(query.origin())) {
      context.count(Counter.DROP_OVERFLOW);
      return;
    }
    Route route =
        routes.computeIfAbsent(query.origin(), unused -> new Route(this, context, links, query));
    if (route.onQuery(from, query, now)) {
      if (query.sought().contains(links.self())) {
        send(query.origin(), FrameType.PADDING); // The trail is the answer.
      }
      listener.onQuery(query, now);
    }
  }

  private void onSolicit(Link from, Solicit solicit, long now) {
    Route route = routes.get(solicit.origin());
    if (route != null) {
      route.onSolicit(from, solicit, now);
    } else if (solicit.origin().equals(links.self())) {
      beacon.repeatTo(from, now);
    }
  }
}
