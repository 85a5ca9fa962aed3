package io.dunlin.bench.systems;

import io.dunlin.bench.cases.Case;
import io.dunlin.bench.cases.Network;
import io.dunlin.bench.testbed.NativePart;
import java.util.Map;

/** NRL's NORM: one stream over multicast, at a fixed rate, with parity sent unasked. */
public record Norm() implements Contender {
  public static final String NAME = "NORM";
  private static final NativePart DRIVER = new NativePart("libnorm-driver.so", "g++ libnorm-dev");

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean suits(Case benchCase) {
    return Contender.super.suits(benchCase) && benchCase.kind() != Case.Kind.ROUNDTRIP;
  }

  @Override
  public double warmUpSeconds(Case benchCase) {
    return 2;
  }

  @Override
  public Map<String, String> settings(Case benchCase) {
    Network network = benchCase.network();
    boolean latency = benchCase.kind() == Case.Kind.LATENCY;
    int parity = latency ? 8 : 16;
    // Any faster over a lossy link, and it loses messages.
    int mbit = network.capMbit() > 0 ? network.capMbit() : network.clean() ? 1000 : 300;
    return Map.of(
        "data", latency ? "8" : "64",
        "parity", "" + parity,
        "autoParity", "" + (network.lossy() ? parity : 0),
        // It does not count the 42 bytes of Ethernet, IP and UDP headers.
        "bitsPerSecond", "" + mbit * (network.capMbit() > 0 ? 960_000L : 1_000_000L),
        "roundTripSeconds", "" + (2 * network.delayMillis() + 1) / 1e3,
        "backoff", "0",
        "flushEach", latency ? "1" : "0");
  }

  @Override
  public void prepare() {
    DRIVER.build();
  }

  @Override
  public Transport open(Seat seat) {
    return new NativeTransport(DRIVER, seat, seat.settings());
  }
}
