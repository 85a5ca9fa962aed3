package io.dunlin.sim.protocol;

import static io.dunlin.sim.protocol.Seeded.ms;
import static io.dunlin.sim.protocol.Seeded.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.link.LinkStatus;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.net.Address;
import io.dunlin.sim.net.Datagram;
import io.dunlin.sim.wired.Link;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class AddressChangeTest {
  @Test
  void aNodeThatMovesAndReturnsToAnEarlierAddressMissesNothing() {
    Seeded.run(
        4,
        (sim, load) -> {
          SimNode fixed = sim.node("fixed");
          SimNode roaming = sim.node("roaming");
          Link link = sim.dial(roaming, fixed);
          Address real = link.address(roaming);
          // A translator in between shows the roaming node at this address, and forwards only that
          // back.
          Address[] shown = {real.withHost(50)};
          roaming.tapSent(
              datagram -> {
                Address from = shown[0];
                sim.after(ms(2), () -> fixed.inject(from, datagram.bytes()));
                return false;
              });
          fixed.tapSent(
              datagram -> {
                if (datagram.to().equals(shown[0])) {
                  sim.after(ms(2), () -> roaming.inject(link.address(fixed), datagram.bytes()));
                }
                return false;
              });
          for (int move = 1; move <= 4; move++) {
            Address next = real.withHost(50 + move % 2);
            sim.at(ms(move * (1000 + 1500 * sim.seed())), () -> shown[0] = next);
          }
          load.subscribe(roaming, "down");
          load.subscribe(fixed, "up");
          load.publisher(fixed, "down").count(3000).every(ms(10));
          load.publisher(roaming, "up").count(3000).every(ms(10));
          assertThat(load.awaitDelivery(seconds(35)).latency().max()).isLessThan(seconds(2));
        });
  }

  @Test
  void aReplayFromManyAddressesDoesNotKeepANewcomerOut() {
    Seeded.run(
        2,
        (sim, load) -> {
          SimNode server = sim.node("server");
          SimNode gone = sim.node("gone");
          List<Datagram> recording = new ArrayList<>();
          gone.tapSent(datagram -> !recording.add(datagram));
          Address base = sim.dial(gone, server).address(gone);
          sim.runFor(ms(10));
          gone.crash();
          SplittableRandom random = sim.forkRandom();
          sim.every(
              Duration.ofNanos(50_000),
              () ->
                  server.inject(
                      base.withHost(10 + random.nextInt(5000)), recording.get(0).bytes()));
          sim.runFor(ms(100));
          sim.dial(sim.node("newcomer"), server).delay(ms(40));
          sim.await("a link", () -> !server.engine().links().isEmpty(), ms(200));
          assertThat(server.engine().links())
              .extracting(LinkStatus::name)
              .containsExactly("newcomer");
        });
  }
}
