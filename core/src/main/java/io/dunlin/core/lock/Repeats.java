package io.dunlin.core.lock;

import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.link.RoundTrip;

/** When to say something again that has had no answer. */
public final class Repeats {
  /** Each hop already repairs its own losses, so a repeat is for a route or a node that failed. */
  private static final long LEAST_GAP = 40 * MILLI;

  /** For this many repeats a broken route is the likely cause; after them, an outage or a jam. */
  private static final int PROMPT_REPEATS = 5;

  private static final long LONGEST_GAP = 4 * SECOND;

  private Repeats() {}

  /** The wait after this many repeats. */
  public static long gap(RoundTrip roundTrip, int repeats) {
    long doubled = Math.max(LEAST_GAP, 2 * roundTrip.timeout()) << Math.min(repeats, 8);
    long prompt = Math.max(SECOND, 5 * roundTrip.smoothed() / 4);
    long patient = Math.min(LONGEST_GAP, SECOND * (repeats - PROMPT_REPEATS + 2) / 2);
    return Math.min(doubled, Math.max(prompt, patient));
  }
}
