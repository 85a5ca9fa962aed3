package io.dunlin.core;

import java.util.Random;
import java.util.function.Consumer;

/** Runs a property once per seed, and names the seed that breaks it. */
public final class Seeds {
  private Seeds() {}

  public static void forEach(int count, Consumer<Random> property) {
    for (int seed = 0; seed < count; seed++) {
      try {
        // Spread out, since the first draws from neighbouring seeds are alike.
        property.accept(new Random(seed * 0x9e3779b97f4a7c15L));
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("failed with seed " + seed + ": " + e, e);
      }
    }
  }

  public static byte[] bytes(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }
}
