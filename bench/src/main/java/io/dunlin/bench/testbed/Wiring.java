package io.dunlin.bench.testbed;

import java.time.Duration;

/**
 * The properties of a medium that are fixed when it is built.
 *
 * @param ipv6 whether the interfaces have only IPv6, rather than only IPv4
 * @param delay one way, between any two hosts
 * @param offloads whether the kernel may pass many segments as one packet, which rules out loss
 */
public record Wiring(boolean ipv6, int mtuBytes, Duration delay, boolean offloads) {
  private static final int ETHERNET_MTU_BYTES = 1500;

  public static final Wiring IPV4 = new Wiring(false, ETHERNET_MTU_BYTES, Duration.ZERO, false);
  public static final Wiring IPV6 = new Wiring(true, ETHERNET_MTU_BYTES, Duration.ZERO, false);

  public Wiring {
    if (!delay.isZero() && (mtuBytes > ETHERNET_MTU_BYTES || offloads)) {
      throw new IllegalArgumentException("a delay line carries no packet above 1500 bytes");
    }
  }

  public Wiring withMtu(int bytes) {
    return new Wiring(ipv6, bytes, delay, offloads);
  }

  public Wiring withDelay(Duration oneWay) {
    return new Wiring(ipv6, mtuBytes, oneWay, offloads);
  }

  public Wiring withOffloads() {
    return new Wiring(ipv6, mtuBytes, delay, true);
  }
}
