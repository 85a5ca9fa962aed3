package io.dunlin.node;

import io.dunlin.core.link.Endpoint;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** This machine's addresses at one moment, and the datagram sizes that follow from them. */
final class Subnets {
  private static final int IPV4_UDP_HEADER_BYTES = 28;
  private static final int IPV6_UDP_HEADER_BYTES = 48;
  private static final int MAX_DATAGRAM_BYTES = 16_000;

  /** Fits the least MTU of IPv6, which is also safe on nearly every IPv4 path. */
  private static final int ROUTED_DATAGRAM_BYTES = 1200;

  /** One address of one interface. */
  record Subnet(NetworkInterface link, InetAddress address, int prefixBits, int mtu, boolean up) {
    boolean contains(InetAddress other) {
      if (other instanceof Inet6Address v6
          && v6.isLinkLocalAddress()
          && v6.getScopeId() != link.getIndex()) {
        return false;
      }
      byte[] ours = address.getAddress();
      byte[] theirs = other.getAddress();
      boolean same = ours.length == theirs.length;
      for (int bit = 0; same && bit < Math.min(prefixBits, 8 * ours.length); bit++) {
        same = ((ours[bit / 8] ^ theirs[bit / 8]) & (0x80 >> (bit % 8))) == 0;
      }
      return same;
    }

    /** Whether a socket opened for one serves for the other. */
    boolean isSameAttachment(Subnet other) {
      return link.getIndex() == other.link.getIndex()
          && address.equals(other.address)
          && mtu == other.mtu;
    }
  }

  private final List<Subnet> all;

  private Subnets(List<Subnet> all) {
    this.all = all;
  }

  static Subnets read() {
    List<Subnet> all = new ArrayList<>();
    try {
      for (NetworkInterface link : Collections.list(NetworkInterface.getNetworkInterfaces())) {
        add(all, link);
      }
    } catch (SocketException e) {
      Log.LOG.debug("no interface has an address", e);
    }
    return new Subnets(all);
  }

  private static void add(List<Subnet> all, NetworkInterface link) {
    try {
      int mtu = link.getMTU();
      boolean up = link.isUp();
      for (InterfaceAddress address : link.getInterfaceAddresses()) {
        all.add(new Subnet(link, address.getAddress(), address.getNetworkPrefixLength(), mtu, up));
      }
    } catch (SocketException e) {
      Log.LOG.debug("interface {} has just gone", link.getName(), e);
    }
  }

  List<Subnet> of(String interfaceName) {
    List<Subnet> found = new ArrayList<>();
    for (Subnet subnet : all) {
      if (subnet.link().getName().equals(interfaceName)) {
        found.add(subnet);
      }
    }
    return found;
  }

  List<String> interfaceNames() {
    return all.stream().map(subnet -> subnet.link().getName()).distinct().sorted().toList();
  }

  boolean isSameAs(Subnets other) {
    boolean same = all.size() == other.all.size();
    for (int i = 0; same && i < all.size(); i++) {
      same = all.get(i).isSameAttachment(other.all.get(i));
    }
    return same;
  }

  /** The interface whose subnet holds an address, or empty if it lies beyond a router. */
  String interfaceToward(InetAddress to) {
    for (Subnet subnet : all) {
      if (subnet.contains(to)) {
        return subnet.link().getName();
      }
    }
    return "";
  }

  /** The routing table is out of Java's sight, so the narrowest possible way out decides. */
  int maxDatagramBytes(InetAddress to) {
    int onLink = Integer.MAX_VALUE;
    int routed = ROUTED_DATAGRAM_BYTES;
    for (Subnet subnet : all) {
      int bytes = payloadBytes(subnet.mtu(), to);
      routed = Math.min(routed, bytes);
      if (to.isLoopbackAddress() ? subnet.address().isLoopbackAddress() : subnet.contains(to)) {
        onLink = Math.min(onLink, bytes);
      }
    }
    return onLink == Integer.MAX_VALUE ? routed : onLink;
  }

  static int payloadBytes(int mtu, InetAddress to) {
    // Windows gives its loopback an MTU of -1.
    int usable = mtu < 0 ? Integer.MAX_VALUE : mtu;
    return Math.max(
        Endpoint.MIN_DATAGRAM_BYTES, Math.min(MAX_DATAGRAM_BYTES, usable - headerBytes(to)));
  }

  static int headerBytes(InetAddress to) {
    return to instanceof Inet4Address ? IPV4_UDP_HEADER_BYTES : IPV6_UDP_HEADER_BYTES;
  }
}
