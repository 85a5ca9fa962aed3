package io.dunlin.node;

import io.dunlin.core.link.Endpoint;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A remote address, and the socket of ours that talks to it. Those two are its identity. */
final class UdpEndpoint implements Endpoint {
  private final UdpSocket socket;
  private final InetSocketAddress address;
  private final int maxDatagramBytes;
  private final @Nullable UdpEndpoint group;
  private final int hash;

  UdpEndpoint(
      UdpSocket socket,
      InetSocketAddress address,
      int maxDatagramBytes,
      @Nullable UdpEndpoint group) {
    this.socket = socket;
    this.address = address;
    this.maxDatagramBytes = maxDatagramBytes;
    this.group = group;
    hash = address.hashCode();
  }

  void send(byte[] datagram, int length) {
    socket.send(address, datagram, length);
  }

  /** InetAddress.equals ignores the zone, though fe80::1 on two links is two machines. */
  boolean isAt(InetSocketAddress other) {
    return address.equals(other) && zone(address) == zone(other);
  }

  private static int zone(InetSocketAddress address) {
    return address.getAddress() instanceof Inet6Address v6 && v6.isLinkLocalAddress()
        ? v6.getScopeId()
        : 0;
  }

  @Override
  public int maxDatagramBytes() {
    return maxDatagramBytes;
  }

  @Override
  public @Nullable Endpoint broadcastGroup() {
    return group;
  }

  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof UdpEndpoint endpoint
            && socket.equals(endpoint.socket)
            && isAt(endpoint.address));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return HostPort.of(address).toString();
  }
}
