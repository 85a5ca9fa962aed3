package io.dunlin.sim;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A run went wrong. The message gives the seed that replays it, and the simulated time. */
public final class SimulationFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  SimulationFailure(long seed, long nowNanos, String what, @Nullable Throwable cause) {
    super(String.format(Locale.ROOT, "seed %d, at %.6f s: %s", seed, nowNanos / 1e9, what), cause);
  }
}
