package io.dunlin.core.route;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.link.Link;
import io.dunlin.core.wire.NodeId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The neighbours that take each origin's data from this node. One that falls silent is dropped. */
final class ForwardingGroups {
  static final long JOIN_PERIOD = 8 * SECOND;
  private static final long LIFETIME = JOIN_PERIOD * 5 / 2;

  private final Context context;
  private final RouteListener listener;
  private final Map<NodeId, Map<Link, Timer>> children = new LinkedHashMap<>();

  ForwardingGroups(Context context, RouteListener listener) {
    this.context = context;
    this.listener = listener;
  }

  Set<Link> of(NodeId origin) {
    return children.getOrDefault(origin, Collections.emptyMap()).keySet();
  }

  void admit(NodeId origin, Link child, long now) {
    children
        .computeIfAbsent(origin, unused -> new LinkedHashMap<>())
        .computeIfAbsent(child, unused -> context.timer(at -> remove(origin, child, at)))
        .set(now + LIFETIME);
  }

  void onJoin(NodeId origin, Link child, long now) {
    if (of(origin).contains(child)) {
      admit(origin, child, now);
    } else {
      child.resync(now); // It counts on wants that we have dropped.
    }
  }

  void remove(NodeId origin, Link child, long now) {
    Map<Link, Timer> group = children.get(origin);
    Timer expiry = group == null ? null : group.remove(child);
    if (group != null && expiry != null) {
      expiry.cancel();
      if (group.isEmpty()) {
        children.remove(origin);
      }
      listener.onChildGone(origin, child, now);
    }
  }

  /** A child that was out of reach has probably found another parent; if not, it will ask again. */
  void onLinkDown(Link child, long now) {
    for (NodeId origin : List.copyOf(children.keySet())) {
      if (of(origin).contains(child)) {
        remove(origin, child, now);
        child.resync(now);
      }
    }
  }
}
