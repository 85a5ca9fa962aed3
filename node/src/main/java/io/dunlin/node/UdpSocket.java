package io.dunlin.node;

import java.io.Closeable;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A socket that sends and receives unicast, and the endpoints that it has met. For the loop. */
final class UdpSocket implements Closeable {
  private static final int BUFFER_BYTES = 4 << 20;

  /** Anyone can send from any address, so the table is emptied at this size. */
  private static final int MAX_ENDPOINTS = 4096;

  private final Datagrams datagrams;
  private final DatagramChannel channel;
  private final InetSocketAddress address;
  private final Map<InetSocketAddress, UdpEndpoint> endpoints = new HashMap<>();
  private @Nullable UdpEndpoint group;
  private boolean forHousemates;

  UdpSocket(Datagrams datagrams, InetSocketAddress bindTo) throws IOException {
    this.datagrams = datagrams;
    channel = openChannel(bindTo, false);
    address = (InetSocketAddress) channel.getLocalAddress();
    datagrams.listen(channel, this::endpoint);
  }

  /** Opens a bound, non-blocking channel with large buffers. */
  static DatagramChannel openChannel(InetSocketAddress bindTo, boolean shared) throws IOException {
    DatagramChannel channel;
    try {
      channel =
          DatagramChannel.open(
              bindTo.getAddress() instanceof Inet4Address
                  ? StandardProtocolFamily.INET
                  : StandardProtocolFamily.INET6);
    } catch (UnsupportedOperationException e) {
      throw new IOException("IPv6 is turned off", e);
    }
    try {
      enlargeBuffers(channel);
      channel.setOption(StandardSocketOptions.SO_REUSEADDR, shared);
      channel.configureBlocking(false);
      return channel.bind(bindTo);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /** Linux grants what it allows; the BSDs refuse a request for more, so ask again for less. */
  private static void enlargeBuffers(DatagramChannel channel) throws IOException {
    for (int bytes = BUFFER_BYTES; ; bytes /= 2) {
      try {
        channel.setOption(StandardSocketOptions.SO_RCVBUF, bytes);
        channel.setOption(StandardSocketOptions.SO_SNDBUF, bytes);
        return;
      } catch (IOException e) {
        if (bytes <= 64 << 10) {
          throw e;
        }
      }
    }
  }

  /** How much each socket can queue unread. The JDK leaves out Linux's half for bookkeeping. */
  static int grantedReceiveBytes() throws IOException {
    try (DatagramChannel probe = DatagramChannel.open(StandardProtocolFamily.INET)) {
      enlargeBuffers(probe);
      return probe.getOption(StandardSocketOptions.SO_RCVBUF);
    }
  }

  /** Makes this the socket of an interface: it multicasts there, and returns the group. */
  UdpEndpoint multicastOn(NetworkInterface link, InetSocketAddress groupAddress, int mtuBytes)
      throws IOException {
    channel.setOption(StandardSocketOptions.IP_MULTICAST_IF, link);
    channel.setOption(StandardSocketOptions.IP_MULTICAST_TTL, 1);
    channel.setOption(StandardSocketOptions.IP_MULTICAST_LOOP, false);
    group =
        new UdpEndpoint(
            this,
            groupAddress,
            Subnets.payloadBytes(mtuBytes, groupAddress.getAddress()),
            null,
            link.getName());
    return group;
  }

  InetSocketAddress address() {
    return address;
  }

  /** Marks this as a socket for the local mesh or for guests, which no rate cap covers. */
  UdpSocket forHousemates() {
    forHousemates = true;
    return this;
  }

  boolean isHousemate(InetSocketAddress remote) {
    return forHousemates || (group != null && remote.getAddress().equals(address.getAddress()));
  }

  UdpEndpoint endpoint(InetSocketAddress remote) {
    UdpEndpoint endpoint = endpoints.get(remote);
    if (endpoint == null || !endpoint.isAt(remote)) {
      if (endpoints.size() >= MAX_ENDPOINTS) {
        endpoints.clear();
      }
      int maxBytes =
          group == null
              ? datagrams.subnets().maxDatagramBytes(remote.getAddress())
              : group.maxDatagramBytes();
      boolean onThisHost = remote.getAddress().equals(address.getAddress());
      String via =
          group == null
              ? datagrams.subnets().interfaceToward(remote.getAddress())
              : group.interfaceName();
      endpoint = new UdpEndpoint(this, remote, maxBytes, onThisHost ? null : group, via);
      endpoints.put(remote, endpoint);
    }
    return endpoint;
  }

  /** Lets sizes be worked out afresh, after the machine's addresses have changed. */
  void forgetEndpoints() {
    endpoints.clear();
  }

  void send(InetSocketAddress to, byte[] datagram, int length) {
    datagrams.send(channel, to, datagram, length);
  }

  /**
   * Multicasts to this host too. Only hellos are sent so, because the copy costs a busy publisher
   * about a tenth of its time; processes that find each other by them go on by unicast.
   */
  void sendLoopedBack(InetSocketAddress to, byte[] datagram, int length) {
    try {
      channel.setOption(StandardSocketOptions.IP_MULTICAST_LOOP, true);
      send(to, datagram, length);
      channel.setOption(StandardSocketOptions.IP_MULTICAST_LOOP, false);
    } catch (IOException e) {
      Log.LOG.debug("a hello was not sent", e);
    }
  }

  @Override
  public void close() {
    Resources.close(channel);
  }
}
