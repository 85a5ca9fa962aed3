package io.dunlin.core.route;

import io.dunlin.core.link.Link;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.RouteFrames.Query;

/** What the layer above hears of routes. */
public interface RouteListener {
  /** The first copy of a new round has arrived. */
  void onQuery(Query query, long nowNanos);

  /** There is a new parent, or none, or the parent has lost what it was asked for. */
  void onParentChanged(NodeId origin, long nowNanos);

  /** A neighbour has left the forwarding group of an origin, which may be this node. */
  void onChildGone(NodeId origin, Link child, long nowNanos);
}
