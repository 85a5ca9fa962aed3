package io.dunlin.node;

import io.dunlin.core.Engine;
import io.dunlin.core.base.Trouble;
import io.dunlin.core.link.LinkStatus;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Greets the registered nodes of this machine until each has a link. The registry is read again
 * every few seconds, which also rejoins a process that was suspended for long.
 */
final class LocalMesh {
  private static final long SCAN_MILLIS = 3_000;
  private static final long EAGER_SCAN_MILLIS = 50;

  private final Engine engine;
  private final EventLoop loop;
  private final DiscoveryHolds holds;
  private final UdpSocket socket;
  private final Registry registry;
  private Set<UdpEndpoint> greeted = Set.of();

  /** Those that were here first, hold our key, and have not answered. Null until the first scan. */
  private @Nullable Set<UdpEndpoint> awaited;

  private volatile boolean awaiting = true;

  LocalMesh(
      EventLoop loop, Engine engine, DiscoveryHolds holds, UdpSocket socket, Registry registry) {
    this.holds = holds;
    this.loop = loop;
    this.engine = engine;
    this.socket = socket;
    this.registry = registry;
  }

  long millisToNextScan() {
    return awaiting ? EAGER_SCAN_MILLIS : SCAN_MILLIS;
  }

  /** Reads files, so not for the loop. */
  void scan() {
    try {
      Map<Integer, Boolean> ports = registry.otherPorts();
      loop.execute(() -> greet(ports));
    } catch (IOException e) {
      Log.LOG.debug("cannot list the local nodes", e);
      loop.execute(() -> await(Set.of()));
    }
  }

  private void greet(Map<Integer, Boolean> ports) {
    Set<UdpEndpoint> unlinked = new LinkedHashSet<>();
    Set<UdpEndpoint> sameKey = new LinkedHashSet<>();
    ports.forEach(
        (port, hasOurKey) -> {
          UdpEndpoint endpoint =
              socket.endpoint(new InetSocketAddress(socket.address().getAddress(), port));
          unlinked.add(endpoint);
          if (hasOurKey) {
            sameKey.add(endpoint);
          }
        });
    for (LinkStatus link : engine.links()) {
      if (link.up() && link.endpoint() instanceof UdpEndpoint linked) {
        unlinked.remove(linked);
      }
    }
    for (UdpEndpoint endpoint : greeted) {
      if (!unlinked.contains(endpoint)) {
        engine.removePeer(endpoint);
      }
    }
    for (UdpEndpoint endpoint : unlinked) {
      if (!sameKey.contains(endpoint)) {
        engine.troubles().note(Trouble.Kind.OTHER_KEY, endpoint.toString(), "", 1, loop.nowNanos());
      }
      if (!greeted.contains(endpoint)) {
        engine.addPeer(endpoint, loop.nowNanos());
      }
    }
    greeted = unlinked;
    sameKey.retainAll(unlinked);
    await(sameKey);
  }

  /** Without this, a short-lived publisher could come and go beside a subscriber that is slow. */
  private void await(Set<UdpEndpoint> silent) {
    if (awaited == null) {
      awaited = new LinkedHashSet<>(silent);
    }
    awaited.retainAll(loop.nowNanos() < DiscoveryHolds.PATIENCE_NANOS ? silent : Set.of());
    awaiting = !awaited.isEmpty();
    holds.set(this, awaiting);
  }
}
