package io.dunlin.sim.field;

import static io.dunlin.sim.protocol.Seeded.ms;
import static io.dunlin.sim.protocol.Seeded.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.base.Counter;
import io.dunlin.core.link.LinkStatus;
import io.dunlin.core.link.LinkStatus.Broadcasts;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.protocol.Seeded;
import io.dunlin.sim.wired.Link;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Paths that silently drop long datagrams. */
class SizeBlackHoleTest {
  @Test
  void longMessagesCrossATunnelThatDropsLongDatagramsAndItIsDiagnosed() {
    Seeded.run(
        6,
        (sim, load) -> {
          int limit = sim.forkRandom().nextInt(512, 1472);
          List<SimNode> nodes = sim.nodes(2);
          sim.chain(nodes).get(0).delay(ms(20)).loss(sim.seed() % 3 * 0.1).dropAbove(limit);
          load.subscribe(nodes.get(1), "t");
          load.publisher(nodes.get(0), "t").size(100_000).count(5).flatOut();
          load.awaitDelivery(seconds(15));

          LinkStatus link = linkOf(nodes.get(0));
          assertThat(link.hasSizeBlackHole()).isTrue();
          assertThat(link.datagramBytes()).isBetween(sim.seed() % 3 == 0 ? limit - 16 : 512, limit);
          assertThat(nodes.get(0).warnings())
              .singleElement()
              .asString()
              .contains("n1", "black hole", link.datagramBytes() + " bytes");
        });
  }

  @Test
  void aLoneMessageThatIsJustTooLongArrives() {
    Seeded.run(
        3,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(3);
          sim.chain(nodes).get(1).dropAbove(600);
          load.subscribe(nodes.get(2), "t");
          sim.runFor(seconds(2));
          load.publisher(nodes.get(0), "t").size(620).count(1).flatOut();
          load.awaitDelivery(seconds(1));
        });
  }

  @Test
  void aPathThatNarrowsUnderLoadBothWaysLosesNothingAndIsUsedInFullOnceItWidens() {
    Seeded.run(
        2,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(2);
          Link path = sim.chain(nodes).get(0).delay(ms(10)).rate(1_000_000).loss(0.02);
          for (int i = 0; i < 2; i++) {
            load.subscribe(nodes.get(1 - i), "t" + i);
            load.publisher(nodes.get(i), "t" + i).size(5000).count(600).every(ms(100));
          }
          sim.at(seconds(5), () -> path.dropAbove(1300));
          sim.at(seconds(15), () -> path.dropAbove(700));
          sim.runFor(seconds(25));
          nodes.forEach(node -> assertThat(linkOf(node).datagramBytes()).isBetween(650, 700));

          path.dropAbove(1472);
          assertThat(load.awaitDelivery(seconds(40)).latency().max()).isLessThan(seconds(8));
          nodes.forEach(node -> assertThat(linkOf(node).hasSizeBlackHole()).isFalse());
        });
  }

  @Test
  void oneNarrowMemberOfALanIsServedByUnicastAndTheRestStillByBroadcast() {
    Seeded.run(
        3,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(5);
          sim.lan(nodes).to(nodes.get(4)).dropAbove(1000);
          nodes.stream().skip(1).forEach(node -> load.subscribe(node, "t"));
          sim.runFor(seconds(2));
          load.publisher(nodes.get(0), "t").size(5000).count(200).every(ms(50));
          assertThat(load.awaitDelivery(seconds(12)).latency().max()).isLessThan(seconds(2));
          assertThat(nodes.get(0).count(Counter.STREAM_BYTES_SENT)).isLessThan(2_300_000);
          assertThat(nodes.get(0).engine().links())
              .filteredOn(link -> link.broadcasts() == Broadcasts.TOO_LARGE)
              .extracting(LinkStatus::name)
              .containsExactly("n4");
        });
  }

  @Test
  void heavyLossIsNotTakenForABlackHole() {
    Seeded.run(
        4,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(2);
          sim.chain(nodes).get(0).delay(ms(5)).loss(0.4);
          load.subscribe(nodes.get(1), "t");
          load.publisher(nodes.get(0), "t").size(1400).count(600).every(ms(100));
          load.awaitDelivery(seconds(70));
          assertThat(sim.count(Counter.BLACK_HOLES_FOUND)).isZero();
        });
  }

  private static LinkStatus linkOf(SimNode node) {
    return node.engine().links().get(0);
  }
}
