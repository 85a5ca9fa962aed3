package io.dunlin.node;

import io.dunlin.core.Engine;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;

/** Follows one {@code peer} option, whose name may resolve late, or to a new address. */
final class StaticPeer {
  static final long RESOLVE_MILLIS = 2_000;

  /** Chooses the socket that talks to an address. */
  interface Sockets {
    UdpSocket toward(InetSocketAddress remote) throws IOException;
  }

  private final EventLoop loop;
  private final Engine engine;
  private final Wires wires;
  private final Sockets sockets;
  private final HostPort peer;
  private final Log.Throttle resolveWarnings = new Log.Throttle();
  private final Log.Throttle socketWarnings = new Log.Throttle();
  private @Nullable UdpEndpoint greeted;

  StaticPeer(EventLoop loop, Engine engine, Wires wires, Sockets sockets, HostPort peer) {
    this.wires = wires;
    this.loop = loop;
    this.engine = engine;
    this.sockets = sockets;
    this.peer = peer;
  }

  /** May wait for a name server, so not for the loop. A failure keeps the last address. */
  void resolve() {
    try {
      InetSocketAddress address = peer.resolve();
      loop.execute(() -> greet(address));
    } catch (UnknownHostException e) {
      if (resolveWarnings.allows(loop.nowNanos())) {
        Log.LOG.warn("cannot resolve peer {}: {}; still trying", peer, Text.reason(e));
      }
    }
  }

  private void greet(InetSocketAddress address) {
    UdpEndpoint endpoint;
    try {
      endpoint = sockets.toward(address).endpoint(address);
    } catch (IOException e) {
      if (socketWarnings.allows(loop.nowNanos())) {
        Log.LOG.warn("cannot open a socket for peer {}: {}; still trying", peer, Text.reason(e));
      }
      return;
    }
    if (greeted != null) {
      if (greeted.equals(endpoint) && greeted.maxDatagramBytes() == endpoint.maxDatagramBytes()) {
        return;
      }
      engine.removePeer(greeted);
    }
    wires.onResolved(peer, address, greeted);
    greeted = endpoint;
    engine.addPeer(endpoint, loop.nowNanos());
  }
}
