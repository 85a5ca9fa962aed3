package io.dunlin.sim.field;

import static io.dunlin.sim.protocol.Seeded.ms;
import static io.dunlin.sim.protocol.Seeded.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.link.LinkStatus;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.protocol.Seeded;
import io.dunlin.sim.wired.Link;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One node hears another that does not hear it. */
class OneWayLinkTest {
  @Test
  void aLinkThatIsOneWayFromTheStartIsNeverRoutedOver() {
    Seeded.run(
        4,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(3);
          sim.lan(nodes).between(nodes.get(0), nodes.get(2)).from(nodes.get(0)).cut();
          for (int end : new int[] {0, 2}) {
            load.subscribe(nodes.get(2 - end), "t" + end);
            load.publisher(nodes.get(end), "t" + end).count(200).every(ms(50));
          }
          load.awaitDelivery(seconds(12));
          for (int end : new int[] {0, 2}) {
            assertThat(nodes.get(end).engine().links())
                .extracting(LinkStatus::name)
                .containsExactly("n1");
          }
        });
  }

  @Test
  void aLinkThatTurnsOneWayIsShownAsSuchByTheEndThatStillHears() {
    Seeded.run(
        4,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(2);
          Link link = sim.seed() % 2 == 0 ? sim.lan(nodes) : sim.chain(nodes).get(0);
          sim.runFor(seconds(2));
          link.from(nodes.get(0)).cut();
          sim.runFor(seconds(30));
          assertThat(nodes.get(0).engine().links()).singleElement().matches(LinkStatus::oneWay);
          assertThat(nodes.get(1).engine().links())
              .singleElement()
              .matches(it -> !it.up() && !it.oneWay());

          link.heal();
          sim.runFor(seconds(10));
          assertThat(nodes.get(0).engine().links()).allMatch(it -> it.up() && !it.oneWay());
        });
  }
}
