package io.dunlin.node;

import io.dunlin.core.Engine;
import io.dunlin.node.Subnets.Subnet;
import java.io.Closeable;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows one {@code interface} option as the interface comes, goes and changes address. It listens
 * on IPv4 and on link-local IPv6. With both, it speaks IPv6 only once a neighbour needs that, so as
 * not to say everything twice. For the loop.
 */
final class NamedInterface implements Closeable {
  private final EventLoop loop;
  private final Engine engine;
  private final Datagrams datagrams;
  private final String name;
  private final boolean oneOfSeveral;
  private List<Subnet> subnets = List.of();
  private @Nullable Attachment ipv4;
  private @Nullable Attachment ipv6;
  private String obstacle = "";
  private String reported = "";

  NamedInterface(
      EventLoop loop, Engine engine, Datagrams datagrams, String name, boolean oneOfSeveral) {
    this.oneOfSeveral = oneOfSeveral;
    this.loop = loop;
    this.engine = engine;
    this.datagrams = datagrams;
    this.name = name;
  }

  void update(Subnets machine) {
    subnets = machine.of(name);
    List<Subnet> v4 = new ArrayList<>();
    List<Subnet> v6 = new ArrayList<>();
    for (Subnet subnet : subnets) {
      if (subnet.address() instanceof Inet4Address) {
        v4.add(subnet);
      } else if (subnet.address().isLinkLocalAddress()) {
        v6.add(subnet);
      }
    }
    obstacle = "it is absent, down or without carrier, or has no IPv4 or link-local address";
    ipv4 = follow(ipv4, v4, this::onIpv4Heard);
    ipv6 = follow(ipv6, v6, source -> announceIpv6());
    if (ipv4 != null) {
      ipv4.announce();
    } else {
      announceIpv6();
    }
    report(machine);
  }

  /** Sockets outlast a loss of carrier, so that neighbours find the same address afterwards. */
  private @Nullable Attachment follow(
      @Nullable Attachment current, List<Subnet> candidates, Consumer<InetAddress> onHeard) {
    if (current != null) {
      for (Subnet candidate : candidates) {
        if (candidate.isSameAttachment(current.subnet())) {
          return current;
        }
      }
      current.detach();
    }
    for (Subnet candidate : candidates) {
      try {
        if (candidate.up()) {
          return new Attachment(loop, engine, datagrams, candidate, onHeard);
        }
      } catch (IOException e) {
        // An IPv6 address cannot be bound while it is being checked for duplicates.
        obstacle = "its address is not usable yet (" + Text.reason(e) + ")";
      }
    }
    return null;
  }

  /** A neighbour in another IPv4 subnet can be heard, but only IPv6 can answer it. */
  private void onIpv4Heard(InetAddress source) {
    for (Subnet subnet : subnets) {
      if (subnet.contains(source)) {
        return;
      }
    }
    announceIpv6();
  }

  private void announceIpv6() {
    if (ipv6 != null) {
      ipv6.announce();
    }
  }

  /** Says nothing of a sole interface that works from the start. */
  private void report(Subnets machine) {
    Attachment main = ipv4 != null ? ipv4 : ipv6;
    String state = main == null ? "waiting" : main.subnet().address().getHostAddress();
    if (state.equals(reported)) {
      return;
    }
    if (main == null) {
      Log.LOG.warn(
          "waiting for interface {}: {}; interfaces with an address now: {}",
          name,
          obstacle,
          String.join(", ", machine.interfaceNames()));
    } else if (!reported.isEmpty()) {
      Log.LOG.info("interface {} is now in use, at {}", name, state);
    } else if (oneOfSeveral) {
      Log.LOG.info("interface {} is in use, at {}", name, state);
    }
    reported = state;
  }

  void addAddressesTo(List<InetSocketAddress> addresses) {
    if (ipv4 != null) {
      addresses.add(ipv4.address());
    }
    if (ipv6 != null) {
      addresses.add(ipv6.address());
    }
  }

  @Override
  public void close() {
    if (ipv4 != null) {
      ipv4.close();
    }
    if (ipv6 != null) {
      ipv6.close();
    }
  }
}
