package io.dunlin.core.route;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.link.Link;
import io.dunlin.core.wire.Dispatcher;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.RouteFrames.Routed;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Carries frames from one node to another, with no promise of arrival. Toward an origin they follow
 * its queries back, and each leaves a trail for the answer to follow.
 */
final class Unicast {
  private static final int MAX_TRAILS = 16_384;
  private static final int SALVAGE_HOPS = 12;
  private static final long TRAIL_LIFETIME = 60 * SECOND;

  private record Trail(Link link, long laidAt) {}

  private static final class Batch {
    final WireWriter frames = new WireWriter();
    boolean hurried;
  }

  private final Context context;
  private final NodeId self;
  private final Function<NodeId, @Nullable Route> routes;
  private final Salvage salvage;
  private final Dispatcher<NodeId> frames = new Dispatcher<>();
  private final Map<NodeId, Trail> trails = new LinkedHashMap<>();
  private final Map<NodeId, Batch> batches = new LinkedHashMap<>();
  private final Timer flushTimer;
  private final Timer ageing;

  Unicast(Context context, NodeId self, Function<NodeId, @Nullable Route> routes) {
    this.context = context;
    this.self = self;
    this.routes = routes;
    this.salvage = new Salvage(context, this::forwardAgain);
    this.flushTimer = context.timer(this::flush);
    this.ageing = context.timer(this::age);
  }

  Dispatcher<NodeId> frames() {
    return frames;
  }

  void send(NodeId to, byte[] frame, boolean hurried) {
    Batch batch = batches.computeIfAbsent(to, unused -> new Batch());
    batch.frames.blob(frame);
    batch.hurried |= hurried;
    flushTimer.setSoon();
  }

  void onRouted(Link from, Routed routed, long now) {
    trails.remove(routed.from());
    trails.put(routed.from(), new Trail(from, now));
    if (trails.size() > MAX_TRAILS) {
      trails.remove(trails.keySet().iterator().next());
    }
    ageing.setBy(now + TRAIL_LIFETIME);
    if (routed.to().equals(self)) {
      frames.dispatch(routed.from(), new WireReader(routed.frames()), now);
    } else {
      int hopsLeft = routed.hopsLeft() - 1;
      forward(
          new Routed(routed.to(), routed.from(), hopsLeft, routed.hurried(), routed.frames()),
          from,
          now);
    }
  }

  void onLinkDown(Link link, long now) {
    salvage.onLinkDown(link, now);
  }

  void onNewParent(NodeId origin, long now) {
    salvage.onNewParent(origin, now);
  }

  /** Costs several hops, so that a frame and its copies are salvaged only a few times. */
  private void forwardAgain(Routed routed, @Nullable Link failed, long now) {
    int hopsLeft = routed.hopsLeft() - SALVAGE_HOPS;
    forward(
        new Routed(routed.to(), routed.from(), hopsLeft, routed.hurried(), routed.frames()),
        failed,
        now);
  }

  private void age(long now) {
    trails.values().removeIf(trail -> now - trail.laidAt() >= TRAIL_LIFETIME);
    if (!trails.isEmpty()) {
      ageing.set(now + TRAIL_LIFETIME);
    }
  }

  private void flush(long now) {
    batches.forEach((to, batch) -> sendPacked(to, batch, now));
    batches.clear();
  }

  private void sendPacked(NodeId to, Batch batch, long now) {
    WireReader queued = new WireReader(batch.frames.array(), 0, batch.frames.size());
    WireWriter packed = new WireWriter();
    while (queued.remaining() > 0) {
      byte[] frame = queued.blob();
      if (packed.size() + frame.length > Routed.MAX_FRAMES_BYTES) {
        originate(to, batch.hurried, packed, now);
      }
      packed.raw(frame);
    }
    originate(to, batch.hurried, packed, now);
  }

  private void originate(NodeId to, boolean hurried, WireWriter packed, long now) {
    forward(new Routed(to, self, Routed.MAX_HOPS, hurried, packed.toByteArray()), null, now);
    packed.clear();
  }

  private void forward(Routed routed, @Nullable Link cameFrom, long now) {
    Route route = routes.apply(routed.to());
    Link next = route == null ? null : route.nextHop(cameFrom, now);
    if (next == null) {
      Trail trail = trails.get(routed.to());
      next = trail == null ? null : trail.link();
    }
    if (next == null || !next.isUp() || next.equals(cameFrom) || routed.hopsLeft() <= 0) {
      context.count(Counter.DROP_NO_ROUTE);
      if (route != null && routed.hopsLeft() > 0) {
        salvage.keep(routed, null, now);
      }
      return;
    }
    if (route != null) {
      salvage.keep(routed, next, now);
    }
    if (routed.hurried()) {
      next.send(routed, now);
    } else {
      next.sendUnhurried(routed, now);
    }
  }
}
