package io.dunlin.node;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;

/** An address as the user wrote it, not yet resolved. An IPv6 host has no brackets here. */
public record HostPort(String host, int port) {
  /**
   * Reads {@code 10.0.0.2:7000}, {@code [fe80::2%wlan0]:7000} or {@code base.example:7000}.
   *
   * @throws UsageException if the text is none of these
   */
  public static HostPort parse(String text) {
    String clean = text.strip();
    int colon = clean.lastIndexOf(':');
    String host = clean.substring(0, Math.max(colon, 0));
    String port = clean.substring(colon + 1);
    boolean valid = port.matches("[0-9]{1,5}") && Integer.parseInt(port) <= 65535;
    if (host.matches("\\[[0-9a-fA-F.]*:[0-9a-fA-F:.]+(%[^\\s\\]]+)?]")) {
      host = host.substring(1, host.length() - 1);
    } else if (host.matches("[0-9.]+")) {
      valid &= host.matches("((25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])(\\.(?!$)|$)){4}");
    } else {
      valid &= host.matches("[\\w.-]{1,253}");
    }
    if (!valid) {
      throw new UsageException(
          Text.quote(text)
              + " is not HOST:PORT; write it like 10.0.0.2:7000, [fd00::2]:7000 or base:7000");
    }
    return new HostPort(host, Integer.parseInt(port));
  }

  /** The form of an address that {@code peer} and {@code listen} take. */
  public static HostPort of(InetSocketAddress address) {
    return new HostPort(address.getAddress().getHostAddress(), address.getPort());
  }

  /** Whether the host is an IP address, which needs no look-up. */
  boolean isLiteral() {
    return host.contains(":") || host.matches("[0-9.]+");
  }

  /** Whether this is certain to stay on this machine. It asks no name server. */
  boolean isLoopback() {
    try {
      return (isLiteral() || isLocalhost()) && resolve().getAddress().isLoopbackAddress();
    } catch (UnknownHostException e) {
      return false;
    }
  }

  /** Blocks, unless the host is a literal or {@code localhost}. */
  InetSocketAddress resolve() throws UnknownHostException {
    return new InetSocketAddress(InetAddress.getByName(isLocalhost() ? "127.0.0.1" : host), port);
  }

  private boolean isLocalhost() {
    return host.equalsIgnoreCase("localhost");
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
