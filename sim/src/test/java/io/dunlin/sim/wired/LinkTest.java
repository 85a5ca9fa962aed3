package io.dunlin.sim.wired;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dunlin.sim.Simulation;
import io.dunlin.sim.SimulationFailure;
import io.dunlin.sim.net.BareHost;
import org.junit.jupiter.api.Test;

class LinkTest {
  private final Simulation sim = new Simulation(1);
  private final BareHost a = new BareHost(sim);
  private final BareHost b = new BareHost(sim);
  private final BareHost c = new BareHost(sim);

  private static void repeat(int times, Runnable action) {
    for (int i = 0; i < times; i++) {
      action.run();
    }
  }

  @Test
  void aRateCapSpacesDatagramsAndAFullQueueDropsTheTail() {
    Link link = sim.cable(a, b, 1472).rate(8_000_000).queueBytes(3000).delay(ofMillis(20));
    repeat(5, () -> a.send(b, 972));
    sim.runFor(ofSeconds(1));
    assertThat(b.arrivals)
        .extracting(BareHost.Arrival::nanos)
        .containsExactly(21_000_000L, 22_000_000L, 23_000_000L);
    assertThat(link.from(a).traffic()).isEqualTo(new Traffic(5, 4860, 0, 2, 0, 3));
    assertThat(link.from(b).traffic().datagrams()).isZero();
  }

  @Test
  void aOneWayCutLosesWhatIsInFlightAndSparesTheOtherDirection() {
    Link link = sim.cable(a, b, 1472);
    a.send(b, 10);
    link.from(a).cut();
    a.send(b, 10);
    b.send(a, 10);
    sim.runFor(ofSeconds(1));
    link.heal();
    a.send(b, 10);
    sim.runFor(ofSeconds(1));
    assertThat(b.numbers()).containsExactly(2);
    assertThat(a.numbers()).containsExactly(0);
  }

  @Test
  void jitterReordersAndDuplicationRepeats() {
    sim.cable(a, b, 1472).jitter(ofMillis(5)).duplicate(0.25);
    repeat(2000, () -> a.send(b, 10));
    sim.runFor(ofSeconds(1));
    assertThat(b.numbers().size()).isBetween(2420, 2580);
    assertThat(b.numbers().stream().distinct()).hasSize(2000);
    assertThat(b.numbers()).isNotEqualTo(b.numbers().stream().sorted().toList());
  }

  @Test
  void broadcastLossSparesUnicastAndOtherReceivers() {
    sim.lan(a, b, c).to(b).broadcastLoss(1);
    a.broadcast(10);
    a.send(b, 10);
    sim.runFor(ofSeconds(1));
    assertThat(a.numbers()).isEmpty();
    assertThat(b.numbers()).containsExactly(1);
    assertThat(c.numbers()).containsExactly(0);
  }

  @Test
  void receiversLoseIndependently() {
    sim.lan(a, b, c).loss(0.5);
    repeat(2000, () -> a.broadcast(10));
    sim.runFor(ofSeconds(1));
    assertThat(b.numbers().size()).isBetween(920, 1080);
    assertThat(b.numbers().stream().filter(c.numbers()::contains).count()).isBetween(430L, 570L);
  }

  @Test
  void anOversizedDatagramFailsTheRun() {
    sim.cable(a, b, 600);
    a.send(b, 600);
    sim.after(ofMillis(1), () -> a.send(b, 601));
    assertThatThrownBy(() -> sim.runFor(ofSeconds(1)))
        .isInstanceOf(SimulationFailure.class)
        .hasMessageContaining("601 bytes");
  }
}
