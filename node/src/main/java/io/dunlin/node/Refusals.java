package io.dunlin.node;

import java.util.function.Supplier;

/** Tells the engine's documented refusals, which go to the caller, from faults, which stop it. */
final class Refusals {
  private Refusals() {}

  static <T> T translate(Supplier<T> opening) {
    try {
      return opening.get();
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()), e);
    } catch (IllegalStateException e) {
      throw new DunlinException(String.valueOf(e.getMessage()), e);
    }
  }
}
