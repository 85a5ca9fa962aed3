package io.dunlin.sim.field;

import static io.dunlin.sim.protocol.Seeded.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.sim.SimNode;
import io.dunlin.sim.protocol.Seeded;
import io.dunlin.sim.radio.Medium;
import io.dunlin.sim.radio.Radio;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A fleet that is switched on all at once, within range of one 2 Mbit/s channel. */
class FleetBootTest {
  @Test
  void fiftyNodesWithAHundredTopicsEachBootWithinAShareOfTheAirtime() {
    Seeded.run(
        1,
        (sim, load) -> {
          List<SimNode> nodes = sim.nodes(50);
          Medium air = sim.medium(Radio.dsss());
          for (int i = 0; i < nodes.size(); i++) {
            air.join(nodes.get(i), i, 0);
            load.subscribe(nodes.get(i), "robot" + (i + 1) % nodes.size() + "/#");
          }
          for (int i = 0; i < nodes.size(); i++) {
            for (int topic = 0; topic < 100; topic++) {
              // One short message from each, so that nearly all airtime is control.
              String name = "robot" + i + "/sensor" + topic;
              load.publisher(nodes.get(i), name).size(16).count(topic == 0 ? 1 : 0).flatOut();
            }
          }
          for (double share : new double[] {0.7, 0.4, 0.4, 0.4}) {
            long before = air.airtime().totalNanos();
            sim.runFor(seconds(10));
            assertThat((air.airtime().totalNanos() - before) / 10e9).isLessThan(share);
          }
          assertThat(load.report().delivered()).isGreaterThanOrEqualTo(35);
        });
  }
}
