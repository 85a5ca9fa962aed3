package io.dunlin.sim.radio;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.sim.Simulation;
import io.dunlin.sim.move.RandomWaypoint;
import io.dunlin.sim.net.BareHost;
import io.dunlin.sim.net.Loss;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class MediumTest {
  private final Simulation sim = new Simulation(1);
  private final BareHost a = new BareHost(sim);
  private final BareHost b = new BareHost(sim);
  private final BareHost c = new BareHost(sim);

  private Medium line(Radio radio, double spacingMetres) {
    Medium medium = sim.medium(radio);
    medium.join(a, 0, 0);
    medium.join(b, spacingMetres, 0);
    medium.join(c, 2 * spacingMetres, 0);
    return medium;
  }

  @Test
  void aBroadcastGoesOnceAtTheBasicRateToThoseInRange() {
    Medium medium = line(Radio.dsss(), 250);
    a.broadcast(936);
    sim.runFor(ofSeconds(1));
    assertThat(b.arrivals).extracting(BareHost.Arrival::nanos).containsExactly(8_192_000L);
    assertThat(c.arrivals).isEmpty();
    assertThat(medium.airtime()).isEqualTo(new Airtime(8_192_000, 0, 1, 0, 0, 0, 0, 0, 0));
  }

  @Test
  void aUnicastGoesAtTheDataRateAndIsAcknowledged() {
    Medium medium = line(Radio.dsss(), 10);
    a.send(b, 936);
    sim.runFor(ofSeconds(1));
    assertThat(b.numbers()).containsExactly(0);
    assertThat(c.arrivals).isEmpty();
    assertThat(medium.station(a).airtime())
        .isEqualTo(new Airtime(0, 4_192_000, 0, 1, 0, 0, 0, 0, 0));
    assertThat(medium.station(b).airtime()).isEqualTo(new Airtime(0, 304_000, 0, 0, 1, 0, 0, 0, 0));
  }

  @Test
  void lostAcknowledgementsCostEveryRetryButDeliverOnce() {
    Medium medium = line(Radio.dsss(), 10);
    medium.station(b).lossTo(medium.station(a), Loss.independent(1));
    a.send(b, 936);
    sim.runFor(ofSeconds(1));
    assertThat(b.numbers()).containsExactly(0);
    assertThat(medium.airtime()).isEqualTo(new Airtime(0, 7 * 4_496_000, 0, 7, 7, 6, 0, 1, 0));
  }

  private void sendFromBothEndsOverlapping() {
    a.broadcast(1000);
    sim.after(ofMillis(1), () -> c.broadcast(1000));
    sim.runFor(ofSeconds(1));
  }

  @Test
  void hiddenTerminalsCollide() {
    Medium medium = line(Radio.dsss(), 200);
    sendFromBothEndsOverlapping();
    assertThat(b.arrivals).isEmpty();
    assertThat(medium.airtime().collisions()).isEqualTo(2);
  }

  @Test
  void carrierSenseBeyondTheRangeDefersWithoutDecoding() {
    line(Radio.dsss().withSenseRange(550), 200);
    sendFromBothEndsOverlapping();
    assertThat(b.arrivals).hasSize(2);
    assertThat(c.arrivals).isEmpty();
  }

  @Test
  void stationsThatStartWithinASlotHearNothingOfEachOther() {
    line(Radio.dsss(), 10);
    a.broadcast(100);
    sim.after(Duration.ofNanos(19_000), () -> b.broadcast(100));
    sim.runFor(ofSeconds(1));
    assertThat(List.of(a, b, c)).allMatch(host -> host.arrivals.isEmpty());
  }

  @Test
  void theQueueIsBoundedAndKeepsOrder() {
    Medium medium = line(Radio.dsss().withQueueFrames(3), 10);
    for (int i = 0; i < 5; i++) {
      a.send(b, 100);
    }
    sim.runFor(ofSeconds(1));
    assertThat(b.numbers()).containsExactly(0, 1, 2);
    assertThat(medium.airtime().queueDrops()).isEqualTo(2);
  }

  @Test
  void aRadioThatIsOffLosesItsQueueAndAcknowledgesNothing() {
    Medium medium = line(Radio.dsss(), 10);
    a.send(c, 1000);
    a.send(c, 1000);
    sim.runFor(ofMillis(1));
    medium.station(a).power(false);
    b.send(a, 100);
    sim.runFor(ofSeconds(1));
    medium.station(a).power(true);
    a.send(c, 1000);
    sim.runFor(ofSeconds(1));
    assertThat(c.numbers()).containsExactly(0, 2);
    assertThat(a.arrivals).isEmpty();
    assertThat(medium.station(b).airtime().giveUps()).isEqualTo(1);
  }

  @Test
  void reachFollowsMovementAndJumps() {
    Medium medium = sim.medium(Radio.dsss());
    SplittableRandom random = sim.forkRandom();
    RandomWaypoint field = new RandomWaypoint(1500, 300, 15, 20, Duration.ZERO);
    Station sender = medium.join(a, field.track(random.split()));
    Station receiver = medium.join(b, field.track(random.split()));
    List<Integer> inRange = new ArrayList<>();
    for (int i = 0; i < 20_000; i++) {
      if (i == 19_000 || i == 19_500) {
        receiver.moveTo(i == 19_000 ? 9999 : sender.position().x(), 150);
      }
      if (sender.position().distance(receiver.position()) <= 250) {
        inRange.add(i);
      }
      a.broadcast(10);
      sim.runFor(ofMillis(100));
    }
    assertThat(inRange.size()).isBetween(2000, 18_000);
    assertThat(b.numbers()).isEqualTo(inRange);
  }
}
