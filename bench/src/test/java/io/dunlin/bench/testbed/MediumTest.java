package io.dunlin.bench.testbed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@NeedsNamespaces
class MediumTest {
  private static final Duration LIMIT = Duration.ofSeconds(20);
  private static final String GROUP = "239.77.0.1";

  private Testbed testbed;
  private Host a;
  private Host b;
  private Host c;

  @BeforeEach
  void addHosts(Testbed given) {
    testbed = given;
    a = testbed.host("a");
    b = testbed.host("b");
    c = testbed.host("c");
  }

  @Test
  void losesWhatWasAskedInEachDirection() {
    Medium link = testbed.link(Wiring.IPV4, a, b);
    link.loss(a, b, 0.2);
    link.loss(b, a, 0.5);

    Probe.send(a, link, link.address(b), 4000, 100);
    Probe.send(b, link, link.address(a), 4000, 100);

    // Six standard deviations each.
    assertThat(arrived(b)).isCloseTo(3200, within(152L));
    assertThat(arrived(a)).isCloseTo(2000, within(190L));
  }

  @Test
  void delaysEveryPairByWhatWasAsked() {
    Medium lan = testbed.lan(Wiring.IPV4.withDelay(Duration.ofMillis(20)), List.of(a, b, c));
    Program listener = Probe.listen(c, lan, GROUP);

    Probe.send(a, lan, GROUP, 500, 1472);
    Probe.send(b, lan, lan.address(c), 500, 100);

    listener.out().awaitCount(1000, LIMIT);
    List<String> micros = listener.out().all();
    // The quickest datagram shows the line's delay; a busy machine only adds to the others.
    // Each of the two lines rounds to a whole millisecond.
    for (List<String> fromOneSender : List.of(micros.subList(0, 500), micros.subList(500, 1000))) {
      assertThat(fromOneSender.stream().mapToLong(Long::parseLong).min().orElseThrow())
          .isBetween(18_900L, 27_000L);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void oneMulticastReachesAllOfALanInOneFamilyOnly(boolean ipv6) {
    Medium lan = testbed.lan(ipv6 ? Wiring.IPV6 : Wiring.IPV4, List.of(a, b, c));
    String group = ipv6 ? "ff12::77" : GROUP;
    List<Program> listeners = List.of(Probe.listen(b, lan, group), Probe.listen(c, lan, group));

    Probe.send(a, lan, group, 100, 1000);

    listeners.forEach(listener -> listener.out().awaitCount(100, LIMIT));
    assertThat(a.sentBytes()).isBetween(104_200L, 108_000L);
    assertThat(a.run("ip", "address", "show", lan.interfaceName()))
        .doesNotContain(ipv6 ? "inet " : "inet6 ");
  }

  @Test
  void aRadioHearsOnlyChosenHostsUntilCut() {
    Medium radio = testbed.radio(Wiring.IPV4, List.of(a, b, c));
    radio.connect(a, b);
    radio.connect(b, c);

    Probe.send(a, radio, "10.77.0.255", 10, 100);
    Probe.send(a, radio, radio.address(c), 10, 100);
    assertThat(List.of(arrived(b), arrived(c))).containsExactly(10L, 0L);

    radio.cut(a, b);
    Probe.send(a, radio, radio.address(b), 10, 100);
    assertThat(arrived(b)).isEqualTo(10);

    radio.connect(a, b);
    Probe.send(a, radio, radio.address(b), 10, 100);
    assertThat(arrived(b)).isEqualTo(20);
  }

  @Test
  void blockedMulticastLeavesUnicast() {
    Medium link = testbed.link(Wiring.IPV4, a, b);
    Probe.listen(b, link, GROUP);
    link.blockMulticast(true);

    Probe.send(a, link, GROUP, 10, 100);
    Probe.send(a, link, "10.77.0.255", 10, 100);
    Probe.send(a, link, link.address(b), 7, 100);

    assertThat(arrived(b)).isEqualTo(7);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDatagramAboveTheMtuIsCountedAsFragments(boolean ipv6) {
    Medium link = testbed.link((ipv6 ? Wiring.IPV6 : Wiring.IPV4).withMtu(1280), a, b);
    String counter = ipv6 ? "Ip6FragCreates" : "IpFragCreates";
    int fittingBytes = ipv6 ? 1232 : 1252;

    Probe.send(a, link, link.address(b), 1, fittingBytes);
    assertThat(a.kernelCounter(counter)).isZero();

    Probe.send(a, link, link.address(b), 1, fittingBytes + 1);
    assertThat(a.kernelCounter(counter)).isEqualTo(2);
  }

  /** IPv4 packets that passed the faults. With no delay, they have when the sender has exited. */
  private static long arrived(Host host) {
    return host.kernelCounter("IpInReceives") - host.kernelCounter("IcmpInMsgs");
  }
}
