package io.dunlin.sim.protocol;

import io.dunlin.sim.Simulation;
import io.dunlin.sim.workload.Workload;
import java.time.Duration;
import java.util.function.BiConsumer;

/** Runs a story under several seeds. {@code -Dseed=N} replays one; {@code -Dseeds=N} runs more. */
public final class Seeded {
  private Seeded() {}

  public static void run(int seeds, BiConsumer<Simulation, Workload> story) {
    Long only = Long.getLong("seed");
    long first = only == null ? 1 : only;
    long last = only == null ? Long.getLong("seeds", seeds) : only;
    for (long seed = first; seed <= last; seed++) {
      Simulation sim = new Simulation(seed);
      try {
        story.accept(sim, new Workload(sim));
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("replay with -Dseed=" + seed + ": " + e.getMessage(), e);
      }
    }
  }

  public static Duration ms(long millis) {
    return Duration.ofMillis(millis);
  }

  public static Duration seconds(long seconds) {
    return Duration.ofSeconds(seconds);
  }
}
