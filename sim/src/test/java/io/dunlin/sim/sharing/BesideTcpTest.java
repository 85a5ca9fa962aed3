package io.dunlin.sim.sharing;

import static io.dunlin.sim.protocol.Seeded.ms;
import static io.dunlin.sim.protocol.Seeded.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.sim.protocol.Seeded;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bulk publisher and a TCP flow share a capped link, whichever of them was there first. */
class BesideTcpTest {
  @ParameterizedTest(name = "{0} at {1} Mbit/s, {2} ms, behind a queue of {3} ms")
  @CsvSource({
    "cubic, 20, 20, 50",
    "cubic, 20, 20, 20",
    "cubic, 20, 20, 200",
    "cubic, 10, 3, 30",
    "bbr, 20, 20, 50",
    "bbr, 10, 10, 200"
  })
  void neitherGetsUnderAThird(String rival, int mbit, int delayMillis, int queueMillis) {
    Seeded.run(
        2,
        (sim, load) -> {
          Tcp.Control control = rival.equals("bbr") ? new Bbr() : new Cubic();
          Contest contest = new Contest(sim, load, control, mbit, ms(delayMillis), queueMillis);
          sim.at(seconds(3), contest::startDunlin);
          sim.at(seconds(sim.seed() % 2 == 0 ? 0 : 6), contest::startTcp);
          sim.runFor(seconds(11));

          Contest.Shares shares = contest.measure(seconds(15));
          assertThat(Math.min(shares.dunlin(), shares.tcp()))
              .as("%s", shares)
              .isGreaterThan(1 / 3.0);

          contest.stopTcp();
          sim.runFor(seconds(5));
          assertThat(contest.measure(seconds(5)).dunlin()).as("alone again").isGreaterThan(0.85);
        });
  }
}
