package io.dunlin.core.lock;

import org.jspecify.annotations.Nullable;

/**
 * Which safeguards are in force. Only a test in this package can make anything but {@link #ALL}.
 */
public final class Safeguards {
  public static final Safeguards ALL = new Safeguards(null);

  private final @Nullable Safeguard removed;

  Safeguards(@Nullable Safeguard removed) {
    this.removed = removed;
  }

  public boolean has(Safeguard safeguard) {
    return safeguard != removed;
  }
}
