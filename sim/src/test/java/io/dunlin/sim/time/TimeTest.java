package io.dunlin.sim.time;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.dunlin.sim.Simulation;
import io.dunlin.sim.SimulationFailure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTest {
  private final EventLoop loop = new EventLoop();

  @Test
  void movedAndCancelledTimersFireByTimeThenByWhenTheyWereSet() {
    SplittableRandom random = new SplittableRandom(1);
    List<Integer> fired = new ArrayList<>();
    List<Timer> timers = new ArrayList<>();
    for (int i = 0; i < 500; i++) {
      int number = i;
      timers.add(loop.timer(() -> fired.add(number)));
    }
    Map<Integer, Long> dueInOrderSet = new LinkedHashMap<>();
    for (int i = 0; i < 10_000; i++) {
      int number = random.nextInt(timers.size());
      dueInOrderSet.remove(number);
      if (random.nextInt(4) == 0) {
        timers.get(number).cancel();
      } else {
        dueInOrderSet.put(number, random.nextLong(100));
        timers.get(number).set(dueInOrderSet.get(number));
      }
    }
    loop.runTo(100);
    assertThat(fired)
        .isEqualTo(
            dueInOrderSet.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList());
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.01, -0.01})
  void pollsMeetDeadlinesOnADriftingClock(double drift) {
    loop.runTo(5_000_000_000L);
    List<Long> polls = new ArrayList<>();
    LongUnaryOperator everySecond =
        now -> {
          polls.add(now);
          return polls.size() * 1_000_000_000L;
        };
    new Poller(loop, new NodeClock(loop.nowNanos(), drift), "a", everySecond, () -> {}).wake();
    loop.runUntil(() -> polls.size() == 101, Long.MAX_VALUE);
    for (int i = 0; i <= 100; i++) {
      assertThat(polls.get(i) - i * 1_000_000_000L).isBetween(0L, 2L);
    }
    assertThat(loop.nowNanos() / 1e9).isCloseTo(5 + 100 / (1 + drift), within(1e-6));
  }

  @Test
  void aDeadlineThatIsAlwaysDueFailsTheRun() {
    new Poller(loop, new NodeClock(0, 0), "a", now -> now, () -> {}).wake();
    assertThatThrownBy(() -> loop.runTo(1)).hasMessageContaining("a spins");
  }

  @Test
  void aFailureNamesItsSeedAndTime() {
    Simulation simulation = new Simulation(42);
    simulation.at(ofMillis(1500), () -> assertThat(1).isZero());
    assertThatThrownBy(() -> simulation.runFor(ofSeconds(2)))
        .isInstanceOf(SimulationFailure.class)
        .hasMessageStartingWith("seed 42, at 1.500000 s");
  }
}
