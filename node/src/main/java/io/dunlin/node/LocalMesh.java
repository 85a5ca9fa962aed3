package io.dunlin.node;

import io.dunlin.core.Engine;
import io.dunlin.core.link.LinkStatus;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Greets the registered nodes of this machine until each has a link. The registry is read again
 * every few seconds, which also rejoins a process that was suspended for long.
 */
final class LocalMesh {
  static final long SCAN_MILLIS = 3_000;

  private final Engine engine;
  private final EventLoop loop;
  private final UdpSocket socket;
  private final Registry registry;
  private Set<UdpEndpoint> greeted = Set.of();

  LocalMesh(EventLoop loop, Engine engine, UdpSocket socket, Registry registry) {
    this.loop = loop;
    this.engine = engine;
    this.socket = socket;
    this.registry = registry;
  }

  /** Reads files, so not for the loop. */
  void scan() {
    try {
      Set<Integer> ports = registry.otherPorts();
      loop.execute(() -> greet(ports));
    } catch (IOException e) {
      Log.LOG.debug("cannot list the local nodes", e);
    }
  }

  private void greet(Set<Integer> ports) {
    Set<UdpEndpoint> unlinked = new LinkedHashSet<>();
    for (int port : ports) {
      unlinked.add(socket.endpoint(new InetSocketAddress(socket.address().getAddress(), port)));
    }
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
      if (!greeted.contains(endpoint)) {
        engine.addPeer(endpoint, loop.nowNanos());
      }
    }
    greeted = unlinked;
  }
}
