package io.dunlin.sim.queues;

import static io.dunlin.sim.protocol.Seeded.ms;
import static io.dunlin.sim.protocol.Seeded.seconds;
import static io.dunlin.sim.queues.App.durable;
import static io.dunlin.sim.queues.App.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.base.Counter;
import io.dunlin.core.queue.Backlog;
import io.dunlin.core.queue.QueueSettings;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.protocol.Seeded;
import io.dunlin.sim.queues.App.Reader;
import io.dunlin.sim.wired.Link;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** Store, carry and forward, between two groups that never meet. */
class CarryTest {
  /** Each group is a chain of a program and a gate. The traveller visits the gates in turn. */
  private static final class Valley {
    final Simulation sim;
    final App west;
    final App east;
    final App traveller;
    final List<Link> stops;

    Valley(Simulation sim, QueueSettings cargo, long bitsPerSecond) {
      this.sim = sim;
      west = new App(sim, "west");
      east = new App(sim, "east");
      traveller = new App(sim, "traveller", cargo);
      stops = List.of(stopAt(west, bitsPerSecond), stopAt(east, bitsPerSecond));
    }

    private Link stopAt(App group, long bitsPerSecond) {
      App gate = new App(sim, group.node.name() + "-gate");
      sim.link(group.node, gate.node).loss(0.1).delay(ms(2));
      return sim.link(gate.node, traveller.node).loss(0.1).delay(ms(5)).rate(bitsPerSecond).cut();
    }

    /** Returns how many visits it took. The traveller loses power on every third journey. */
    int travelUntil(BooleanSupplier done, Duration stay, boolean powerCuts) {
      int visits = 0;
      while (!done.getAsBoolean()) {
        assertThat(visits).as("visits").isLessThan(60);
        Link stop = stops.get(visits++ % 2).heal();
        sim.runFor(stay);
        stop.cut();
        if (powerCuts && visits % 3 == 0) {
          traveller.node.powerCut();
          traveller.node.start();
        }
        sim.runFor(seconds(90));
      }
      return visits;
    }

    boolean isEmpty() {
      return sim.allNodes().stream().noneMatch(node -> node.engine().queues().hasObligations());
    }
  }

  private static List<String> kilobytes(String prefix, int count) {
    return numbered(prefix, count).stream().map(it -> it + " ".repeat(1000)).toList();
  }

  @Test
  void aThousandMessagesGoEachWayAndAreFreedEverywhere() {
    Seeded.run(
        2,
        (sim, load) -> {
          Valley valley = new Valley(sim, QueueSettings.DEFAULTS, 2_000_000);
          List<String> inWest = valley.west.subscribe(durable("west", "to/west")).work(ms(1));
          List<String> inEast = valley.east.subscribe(durable("east", "to/east")).work(ms(1));
          // Neither group has yet heard of the other's subscription.
          valley.west.publish("to/east", kilobytes("w", 1000));
          valley.east.publish("to/west", kilobytes("e", 1000));
          valley.travelUntil(() -> inWest.size() + inEast.size() >= 2000, seconds(8), true);
          valley.travelUntil(valley::isEmpty, seconds(8), true);
          assertThat(inEast).isEqualTo(kilobytes("w", 1000));
          assertThat(inWest).isEqualTo(kilobytes("e", 1000));
        });
  }

  @Test
  void aTravellerStaysWithinItsQuotaAndComesBackForMore() {
    Seeded.run(
        1,
        (sim, load) -> {
          Valley valley = new Valley(sim, App.settings(false, 1 << 30, 100_000), 10_000_000);
          List<String> inEast = valley.east.subscribe(durable("east", "t")).work(ms(1));
          valley.west.publish("t", kilobytes("w", 400));
          sim.every(
              ms(100),
              () ->
                  assertThat(
                          valley.traveller.queues().backlogs().stream()
                              .mapToLong(Backlog::bytes)
                              .sum())
                      .isLessThan(101_000));
          int visits = valley.travelUntil(() -> inEast.size() >= 400, seconds(10), false);
          assertThat(inEast).isEqualTo(kilobytes("w", 400));
          assertThat(visits).isBetween(10, 16);
        });
  }

  @Test
  void aMessageTooLongForOneVisitArrivesOverSeveral() {
    Seeded.run(
        1,
        (sim, load) -> {
          Valley valley = new Valley(sim, QueueSettings.DEFAULTS, 2_000_000);
          List<String> inEast = valley.east.subscribe(durable("east", "t")).work(ms(1));
          valley.west.publish("t", List.of("x".repeat(4 << 20)));
          int visits = valley.travelUntil(() -> !inEast.isEmpty(), seconds(8), false);
          assertThat(inEast.stream().map(String::length)).containsExactly(4 << 20);
          assertThat(visits).isGreaterThan(8);
        });
  }

  @Test
  void manySubscriptionsShareOneBodyOnDiskAndOnTheAir() {
    Pair.run(
        (a, b, link) -> {
          List<Reader> readers =
              numbered("s", 20).stream().map(name -> b.subscribe(durable(name, "t"))).toList();
          a.sim.runFor(seconds(3));
          a.publish("t", kilobytes("m", 200));
          readers.forEach(it -> assertThat(it.consume(200)).isEqualTo(kilobytes("m", 200)));
          assertThat(b.node.count(Counter.MESSAGES_CARRIED)).isLessThan(2 * 200);
        });
  }
}
