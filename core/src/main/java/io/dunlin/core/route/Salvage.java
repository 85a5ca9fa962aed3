package io.dunlin.core.route;

import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.link.Link;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.RouteFrames.Routed;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The last few routed frames, kept in case their link falls silent or a route turns up. */
final class Salvage {
  private static final int MAX_FRAMES = 32;
  private static final long LEAST_PATIENCE = 100 * MILLI;

  /** By then the frame's sender has repeated it. */
  private static final long KEPT_FOR = 4 * SECOND;

  /** Sends a frame again, by any way but the link that failed it. */
  interface Forwarder {
    void forward(Routed routed, @Nullable Link failed, long nowNanos);
  }

  /** With no link, it had no route. */
  private record Kept(Routed routed, @Nullable Link link, long at, long until) {
    boolean isUnacknowledged() {
      return link != null && link.provenAtNanos() <= at;
    }
  }

  private final Forwarder forwarder;
  private final Timer timer;
  private final Queue<Kept> kept = new ArrayDeque<>();

  Salvage(Context context, Forwarder forwarder) {
    this.forwarder = forwarder;
    this.timer = context.timer(this::review);
  }

  void keep(Routed routed, @Nullable Link link, long now) {
    if (kept.size() == MAX_FRAMES) {
      kept.remove();
    }
    // Where airtime is scarce, acknowledgements are slow, and only a link that is down counts.
    long until =
        now
            + (link == null || link.isScarce(now)
                ? KEPT_FOR
                : LEAST_PATIENCE + 2 * link.timeoutNanos());
    kept.add(new Kept(routed, link, now, until));
    timer.setBy(until);
  }

  void onLinkDown(Link link, long now) {
    for (Kept lost : take(it -> link.equals(it.link()))) {
      if (lost.isUnacknowledged()) {
        forwarder.forward(lost.routed(), link, now);
      }
    }
  }

  void onNewParent(NodeId origin, long now) {
    take(it -> it.link() == null && it.routed().to().equals(origin))
        .forEach(stranded -> forwarder.forward(stranded.routed(), null, now));
  }

  private void review(long now) {
    for (Kept due : take(it -> it.until() <= now)) {
      if (due.isUnacknowledged() && now - due.at() < KEPT_FOR) {
        forwarder.forward(due.routed(), due.link(), now);
      }
    }
    kept.forEach(it -> timer.setBy(Math.max(it.until(), now + LEAST_PATIENCE / 2)));
  }

  private List<Kept> take(Predicate<Kept> wanted) {
    List<Kept> taken = new ArrayList<>();
    kept.removeIf(it -> wanted.test(it) && taken.add(it));
    return taken;
  }
}
