package io.dunlin.sim.radio;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.dunlin.sim.Simulation;
import io.dunlin.sim.net.BareHost;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the MAC against Bianchi's Markov model of saturated stations that all hear each other. */
class SaturationTest {
  private static final int BYTES = 1000;
  private static final int SECONDS = 100;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5, 10, 20, 50})
  void throughputAndCollisionRateMatchTheModel(int stations) {
    Simulation sim = new Simulation(stations);
    Medium medium = sim.medium(Radio.dsss());
    BareHost sink = new BareHost(sim);
    medium.join(sink, 0, 0);
    for (int i = 0; i < stations; i++) {
      BareHost sender = new BareHost(sim);
      Station station = medium.join(sender, i, 1);
      sim.every(
          ofMillis(20),
          () -> {
            while (station.queuedFrames() < 10) {
              sender.send(sink, BYTES);
            }
          });
    }
    sim.runFor(ofSeconds(SECONDS));

    double framesPerSecond = (double) sink.arrivals.size() / SECONDS;
    double collided = (double) medium.airtime().collisions() / medium.airtime().unicastFrames();
    System.out.printf(
        "BIANCHI %d %.1f %.1f %.3f %.3f%n",
        stations,
        framesPerSecond,
        modelFramesPerSecond(stations),
        collided,
        collisionProbability(stations));
    assertThat(framesPerSecond).isCloseTo(modelFramesPerSecond(stations), withinPercentage(5));
    assertThat(collided).isCloseTo(collisionProbability(stations), within(0.03));
  }

  /** The chance of sending in a slot, with a window of 32 that doubles five times. */
  private static double attemptProbability(double collision) {
    double stages = 0;
    for (int i = 0; i < 5; i++) {
      stages += Math.pow(2 * collision, i);
    }
    return 2 / (1 + 32 + collision * 32 * stages);
  }

  /** The model's fixed point, by bisection. */
  private static double collisionProbability(int stations) {
    double low = 0;
    double high = 1;
    for (int i = 0; i < 50; i++) {
      double guess = (low + high) / 2;
      if (1 - Math.pow(1 - attemptProbability(guess), stations - 1) > guess) {
        low = guess;
      } else {
        high = guess;
      }
    }
    return low;
  }

  /** Times are in microseconds, and are written out so as not to share the simulator's sums. */
  private static double modelFramesPerSecond(int stations) {
    double attempt = attemptProbability(collisionProbability(stations));
    double idle = Math.pow(1 - attempt, stations);
    double success = stations * attempt * Math.pow(1 - attempt, stations - 1);
    double frame = 192 + (BYTES + 64) * 8 / 2.0;
    double meanSlot =
        idle * 20 + success * (frame + 10 + 304 + 50) + (1 - idle - success) * (frame + 50);
    return 1e6 * success / meanSlot;
  }
}
