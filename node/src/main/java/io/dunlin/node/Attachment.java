package io.dunlin.node;

import io.dunlin.core.Engine;
import io.dunlin.node.Subnets.Subnet;
import java.io.Closeable;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;
import java.util.function.Consumer;

/**
 * A node's presence on one interface in one IP version: a socket of its own for all that it sends,
 * and a share of the group's port on which to hear multicasts. For the loop.
 */
final class Attachment implements Closeable {
  private static final int GROUP_PORT = 28654;

  // Link-scope groups, which routers never forward. RFC 4727 sets both aside for experiments.
  private static final String IPV4_GROUP = "224.0.0.254";
  private static final String IPV6_GROUP = "ff02::114";

  private final EventLoop loop;
  private final Engine engine;
  private final Subnet subnet;
  private final Resources resources = new Resources();
  private final UdpSocket socket;
  private final UdpEndpoint group;
  private boolean announcing;

  /** Opens the sockets; {@code onHeard} is given the source of each multicast but its own. */
  Attachment(
      EventLoop loop,
      Engine engine,
      Datagrams datagrams,
      Subnet subnet,
      Consumer<InetAddress> onHeard)
      throws IOException {
    this.loop = loop;
    this.engine = engine;
    this.subnet = subnet;
    try {
      InetSocketAddress groupAddress = new InetSocketAddress(groupOf(subnet), GROUP_PORT);
      UdpSocket own =
          resources.add(new UdpSocket(datagrams, new InetSocketAddress(subnet.address(), 0)));
      socket = own;
      group = own.multicastOn(subnet.link(), groupAddress, subnet.mtu());
      DatagramChannel ear = resources.add(UdpSocket.openChannel(earAddress(groupAddress), true));
      ear.join(groupAddress.getAddress(), subnet.link());
      datagrams.listen(
          ear,
          source -> {
            if (source.equals(own.address())) {
              return null;
            }
            onHeard.accept(source.getAddress());
            return own.endpoint(source);
          });
    } catch (IOException e) {
      resources.close();
      throw e;
    }
  }

  private static InetAddress groupOf(Subnet subnet) throws IOException {
    return subnet.address() instanceof Inet4Address
        ? InetAddress.getByName(IPV4_GROUP)
        : Inet6Address.getByAddress(
            null, InetAddress.getByName(IPV6_GROUP).getAddress(), subnet.link().getIndex());
  }

  /** Bound to the group, a socket hears nothing else. Windows only allows the wildcard. */
  private static InetSocketAddress earAddress(InetSocketAddress group) throws IOException {
    if (!System.getProperty("os.name", "").startsWith("Windows")) {
      return group;
    }
    byte[] wildcard = new byte[group.getAddress().getAddress().length];
    return new InetSocketAddress(InetAddress.getByAddress(wildcard), GROUP_PORT);
  }

  Subnet subnet() {
    return subnet;
  }

  InetSocketAddress address() {
    return socket.address();
  }

  /** Has the engine look for neighbours in this group. Until then it only listens. */
  void announce() {
    if (!announcing) {
      announcing = true;
      engine.addBroadcastGroup(group, loop.nowNanos());
    }
  }

  /** Leaves the group and closes, while the node goes on. */
  void detach() {
    if (announcing) {
      engine.removeBroadcastGroup(group, loop.nowNanos());
    }
    close();
  }

  @Override
  public void close() {
    resources.close();
  }
}
