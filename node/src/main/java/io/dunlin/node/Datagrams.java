package io.dunlin.node;

import io.dunlin.core.Engine;
import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Counters;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import org.jspecify.annotations.Nullable;

/** Moves datagrams between a node's channels and its engine, without blocking. For the loop. */
final class Datagrams {
  private static final int MAX_UDP_BYTES = 1 << 16;

  /** What one socket may yield in a turn, so that a flood cannot starve timers or other sockets. */
  private static final int BATCH_DATAGRAMS = 64;

  private static final int BATCH_BYTES = 256 << 10;

  /** Names the sender of a datagram, or returns null to have it passed over. */
  interface Senders {
    @Nullable UdpEndpoint identify(InetSocketAddress source);
  }

  private final EventLoop loop;
  private final Engine engine;
  private final Counters counters;
  private final ByteBuffer inbound = ByteBuffer.allocateDirect(MAX_UDP_BYTES);
  private final ByteBuffer outbound = ByteBuffer.allocateDirect(MAX_UDP_BYTES);
  private final byte[] received = new byte[MAX_UDP_BYTES];
  private final Log.Throttle sendWarnings = new Log.Throttle();
  private final Log.Throttle strangerWarnings = new Log.Throttle();
  private final CipherWarmUp warmUp = new CipherWarmUp();
  private Subnets subnets = Subnets.read();

  Datagrams(EventLoop loop, Engine engine) {
    this.loop = loop;
    this.engine = engine;
    counters = engine.counters();
  }

  Subnets subnets() {
    return subnets;
  }

  void setSubnets(Subnets subnets) {
    this.subnets = subnets;
  }

  void listen(DatagramChannel channel, Senders senders) throws IOException {
    loop.register(channel, () -> read(channel, senders));
  }

  private void read(DatagramChannel channel, Senders senders) {
    int bytes = 0;
    for (int count = 0; count < BATCH_DATAGRAMS && bytes < BATCH_BYTES; count++) {
      InetSocketAddress source;
      try {
        source = (InetSocketAddress) channel.receive(inbound.clear());
      } catch (IOException e) {
        // Some systems report an ICMP error for an earlier send here.
        Log.LOG.debug("a receive failed", e);
        return;
      }
      if (source == null) {
        return;
      }
      int length = inbound.position();
      bytes += length;
      UdpEndpoint from = senders.identify(source);
      if (from != null) {
        inbound.get(0, received, 0, length);
        deliver(from, length);
      }
    }
  }

  private void deliver(UdpEndpoint from, int length) {
    long forged = counters.get(Counter.DROP_FORGED);
    long otherVersion = counters.get(Counter.DROP_VERSION);
    long now = loop.nowNanos();
    engine.onDatagram(from, received, length, now);
    loop.coalescer().onReceived(length);
    warmUp.onDatagram(length);
    if (counters.get(Counter.DROP_FORGED) != forged && strangerWarnings.allows(now)) {
      Log.LOG.warn(
          "dropping datagrams from {}: they are sealed with another key, or damaged;"
              + " give every node of this mesh the same key-file",
          from);
    } else if (counters.get(Counter.DROP_VERSION) != otherVersion && strangerWarnings.allows(now)) {
      Log.LOG.warn(
          "dropping datagrams from {}: they are of another protocol version;"
              + " run the same version of Dunlin on every node",
          from);
    }
  }

  /** A datagram that cannot go is lost like any other, and the engine repairs the loss. */
  void send(DatagramChannel channel, InetSocketAddress to, byte[] datagram, int length) {
    warmUp.onDatagram(length);
    try {
      // The engine may still name a socket whose address has gone.
      if (channel.isOpen()
          && channel.send(outbound.clear().put(datagram, 0, length).flip(), to) == 0) {
        counters.increment(Counter.DROP_OVERFLOW);
      }
    } catch (IOException e) {
      if (sendWarnings.allows(loop.nowNanos())) {
        Log.LOG.warn("cannot send to {}: {}; still trying", HostPort.of(to), Text.reason(e));
      }
    }
  }
}
