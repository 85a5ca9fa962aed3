package io.dunlin.core.route;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.link.Link;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.RouteFrames.Routed;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The last few routed frames, kept in case their link proves dead or a route turns up. */
final class Salvage {
  private static final int MAX_FRAMES = 32;

  /** By then the frame's sender has repeated it. */
  private static final long KEPT_FOR = 4 * SECOND;

  /** With no link, it had no route. */
  private record Kept(Routed routed, @Nullable Link link, long at) {}

  private final Queue<Kept> kept = new ArrayDeque<>();

  void keep(Routed routed, @Nullable Link link, long now) {
    if (kept.size() == MAX_FRAMES) {
      kept.remove();
    }
    kept.add(new Kept(routed, link, now));
  }

  /** Takes the frames that were given to a link after it last worked. */
  List<Routed> lostOn(Link link, long now) {
    return take(
        it ->
            link.equals(it.link())
                && now - it.at() < KEPT_FOR
                && it.at() >= link.provenAtNanos() - link.timeoutNanos());
  }

  List<Routed> strandedFor(NodeId node, long now) {
    return take(
        it -> it.link() == null && now - it.at() < KEPT_FOR && it.routed().to().equals(node));
  }

  private List<Routed> take(Predicate<Kept> wanted) {
    List<Routed> taken = new ArrayList<>();
    kept.removeIf(it -> wanted.test(it) && taken.add(it.routed()));
    return taken;
  }
}
