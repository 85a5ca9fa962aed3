package io.dunlin.sim.protocol;

import static io.dunlin.sim.protocol.Seeded.ms;
import static io.dunlin.sim.protocol.Seeded.seconds;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.base.Counter;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.net.Address;
import io.dunlin.sim.net.Datagram;
import io.dunlin.sim.wired.Link;
import io.dunlin.sim.workload.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** A datagram that should not count is dropped, counted by its reason, and harms nothing. */
class BadDatagramTest {
  /** Two nodes in conversation, and all that the first has sent. */
  private record Pair(SimNode sender, SimNode receiver, Link link, List<Datagram> sent) {
    static Pair start(Simulation sim, Workload load) {
      List<SimNode> nodes = sim.nodes(2);
      Pair pair = new Pair(nodes.get(0), nodes.get(1), sim.lan(nodes), new ArrayList<>());
      pair.sender.tapSent(pair.sent::add);
      load.subscribe(pair.receiver, "t");
      load.publisher(pair.sender, "t").count(400).every(ms(10));
      sim.runFor(seconds(2));
      return pair;
    }

    Address from() {
      return link.address(sender);
    }
  }

  @Test
  void whatWasSealedForAnEarlierLifeIsNotTakenForAnotherKey() {
    Seeded.run(
        1,
        (sim, load) -> {
          SimNode sender = sim.node("sender");
          SimNode restarted = sim.node("restarted");
          sim.link(sender, restarted);
          List<Datagram> late = new ArrayList<>();
          sender.tapSent(late::add);
          load.subscribe(restarted, "t");
          load.publisher(sender, "t").count(20).flatOut();
          sim.runFor(seconds(3));
          List<Datagram> sealedEarlier = List.copyOf(late);
          restarted.restart();
          sim.runFor(seconds(3));
          sealedEarlier.forEach(it -> restarted.inject(it.from(), it.bytes()));
          sender.leave(); // A link that is up would clear its address of suspicion.
          sim.runFor(seconds(3));
          assertThat(restarted.count(Counter.DROP_FORGED)).isPositive();
          assertThat(restarted.warnings()).isEmpty();
        });
  }

  @Test
  void replaysFromAnyAddressAreDropped() {
    Seeded.run(
        3,
        (sim, load) -> {
          Pair pair = Pair.start(sim, load);
          List<Datagram> recording = List.copyOf(pair.sent());
          for (Address from : List.of(pair.from(), pair.from().withHost(77))) {
            recording.forEach(datagram -> pair.receiver().inject(from, datagram.bytes()));
          }
          load.awaitDelivery(seconds(3));
          assertThat(pair.receiver().count(Counter.DROP_REPLAYED))
              .isGreaterThanOrEqualTo(2L * (recording.size() - 5));
          assertThat(pair.receiver().engine().links()).hasSize(1);
        });
  }

  @Test
  void aRecordingCannotConvinceANodeThatHasRestarted() {
    Seeded.run(
        3,
        (sim, load) -> {
          Pair pair = Pair.start(sim, load);
          pair.sender().crash();
          pair.receiver().restart();
          load.subscribe(pair.receiver(), "t");
          pair.sent().forEach(datagram -> pair.receiver().inject(pair.from(), datagram.bytes()));
          sim.runFor(seconds(5));
          assertThat(pair.receiver().count(Counter.DROP_UNVERIFIED))
              .isGreaterThanOrEqualTo(pair.sent().size());
          assertThat(pair.receiver().count(Counter.DATAGRAMS_RECEIVED)).isZero();
          assertThat(pair.receiver().engine().links()).isEmpty();
        });
  }

  @Test
  void aUnicastCannotBeReplayedToAnotherNeighbour() {
    Seeded.run(
        1,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(3);
          Link lan = sim.lan(nodes);
          load.subscribe(nodes.get(1), "t");
          load.publisher(nodes.get(0), "t").every(ms(10));
          sim.runFor(seconds(2));
          List<Datagram> copied = new ArrayList<>();
          nodes
              .get(0)
              .tapSent(
                  datagram -> {
                    if (datagram.to().equals(lan.address(nodes.get(1))) && copied.add(datagram)) {
                      nodes.get(2).inject(datagram.from(), datagram.bytes());
                    }
                    return true;
                  });
          sim.runFor(ms(505));
          assertThat(nodes.get(2).count(Counter.DROP_FORGED)).isPositive().isEqualTo(copied.size());
        });
  }

  @Test
  void noChangedBitOrCutIsAccepted() {
    Seeded.run(
        3,
        (sim, load) -> {
          Pair pair = Pair.start(sim, load);
          SplittableRandom random = sim.forkRandom();
          long before = drops(pair.receiver());
          List<Datagram> recording = List.copyOf(pair.sent());
          for (int i = 0; i < 5000; i++) {
            byte[] bytes = recording.get(random.nextInt(recording.size())).bytes().clone();
            if (i % 2 == 0) {
              bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
            } else {
              bytes = Arrays.copyOf(bytes, random.nextInt(bytes.length));
            }
            pair.receiver().inject(pair.from(), bytes);
          }
          load.awaitDelivery(seconds(3));
          assertThat(drops(pair.receiver()) - before).isEqualTo(5000);
          assertThat(pair.receiver().count(Counter.DROP_REPLAYED)).isZero();
          for (Counter reason :
              List.of(Counter.DROP_FORGED, Counter.DROP_MALFORMED, Counter.DROP_VERSION)) {
            assertThat(pair.receiver().count(reason)).as("%s", reason).isPositive();
          }
        });
  }

  @Test
  void anotherMeshIsToldFromAnotherKey() {
    Seeded.run(
        1,
        (sim, load) -> {
          byte[] otherKey = new byte[32];
          otherKey[0] = 1;
          SimNode first = sim.node("first");
          SimNode second = sim.node("second");
          sim.lan(first, sim.node("foreign", it -> it.mesh("other")));
          sim.lan(second, sim.node("stranger", it -> it.key(otherKey)));
          sim.runFor(seconds(3));
          assertThat(first.count(Counter.DROP_FOREIGN_MESH)).isPositive().isEqualTo(drops(first));
          assertThat(second.count(Counter.DROP_FORGED)).isPositive().isEqualTo(drops(second));
          assertThat(sim.allNodes())
              .allSatisfy(node -> assertThat(node.engine().links()).isEmpty());
        });
  }

  @Test
  void nothingReadableIsSent() {
    Seeded.run(
        1,
        (sim, load) -> {
          SimNode sender = sim.node("very-secret-name");
          SimNode receiver = sim.node("receiver");
          sim.lan(sender, receiver);
          StringBuilder air = new StringBuilder();
          sender.tapSent(it -> air.append(new String(it.bytes(), ISO_8859_1)).length() > 0);
          load.subscribe(receiver, "#");
          load.publisher(sender, "very-secret-topic").count(5).every(ms(10));
          load.awaitDelivery(seconds(2));
          assertThat(air).isNotEmpty().doesNotContain("secret");
        });
  }

  private static long drops(SimNode node) {
    return Arrays.stream(Counter.values())
        .filter(it -> it.name().startsWith("DROP_"))
        .mapToLong(node::count)
        .sum();
  }
}
