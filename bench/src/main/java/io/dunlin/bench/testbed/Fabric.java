package io.dunlin.bench.testbed;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The namespace between the hosts: a bridge or a delay line for each medium. */
final class Fabric {
  private static final Duration START_LIMIT = Duration.ofSeconds(30);
  private static final Duration POLL = Duration.ofMillis(10);

  private static final NativePart DELAY_LINE = new NativePart("delay", "gcc libc6-dev");

  private final Host inside;

  Fabric(Host inside) {
    this.inside = inside;
    // The fabric must be silent, and must not reassemble the fragments that cross it.
    inside.sysctl(
        "net.ipv6.conf.default.disable_ipv6=1",
        "net.bridge.bridge-nf-call-iptables=0",
        "net.bridge.bridge-nf-call-ip6tables=0",
        "net.bridge.bridge-nf-call-arptables=0");
  }

  /** Creates the ports' interfaces, joins them, and returns once packets can cross. */
  void join(String bridge, List<Port> ports) {
    for (Port port : ports) {
      String end = end(port);
      int mtuBytes = port.wiring().mtuBytes();
      inside.ip(
          "link add name %s mtu %d type veth peer name %s mtu %d address %s netns %s"
              .formatted(
                  end,
                  mtuBytes,
                  port.interfaceName(),
                  mtuBytes,
                  port.mac(),
                  port.host().namespace()));
      port.configure(ports);
    }
    Duration delay = ports.get(0).wiring().delay();
    if (delay.isZero()) {
      joinByBridge(bridge, ports);
    } else {
      joinByDelayLine(delay, ports);
    }
    // The kernel notices a carrier up to a second late, and drops packets until then.
    await(
        "the ports of " + bridge + " to forward",
        () ->
            inside.run("bridge", "link").lines().allMatch(line -> line.contains("state forwarding"))
                && ports.stream()
                    .allMatch(
                        port ->
                            isUp(port.host(), port.interfaceName()) && isUp(inside, end(port))));
  }

  /** Limits what reaches a port, behind a queue of this length that drops when it is full. */
  void cap(Port port, long bitsPerSecond, Duration queue) {
    long burstBytes = Math.max(2L * port.wiring().mtuBytes(), bitsPerSecond / 8 / 500);
    inside.run(
        "tc qdisc replace dev %s root tbf rate %dbit burst %d latency %dms"
            .formatted(end(port), bitsPerSecond, burstBytes, queue.toMillis())
            .split(" ", -1));
  }

  private static String end(Port port) {
    return "end" + port.medium() + "-" + port.number();
  }

  private static boolean isUp(Host host, String device) {
    return host.run("ip", "link", "show", device).contains("state UP");
  }

  private void joinByBridge(String bridge, List<Port> ports) {
    inside.ip("link add name %s up type bridge mcast_snooping 0".formatted(bridge));
    ports.forEach(port -> inside.ip("link set %s master %s up".formatted(end(port), bridge)));
  }

  private void joinByDelayLine(Duration delay, List<Port> ports) {
    DELAY_LINE.build();
    List<String> command =
        new ArrayList<>(List.of(DELAY_LINE.path().toString(), "" + delay.toNanos()));
    for (Port port : ports) {
      inside.ip("link set %s up".formatted(end(port)));
      command.add(end(port));
    }
    inside.start(command).out().await("ready", START_LIMIT);
  }

  private static void await(String what, BooleanSupplier condition) {
    long deadlineNanos = System.nanoTime() + START_LIMIT.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadlineNanos > 0) {
        throw new TestbedException("timed out waiting for " + what);
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }
}
