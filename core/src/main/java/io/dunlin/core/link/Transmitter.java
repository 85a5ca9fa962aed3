package io.dunlin.core.link;

import org.jspecify.annotations.Nullable;

/** Where the core's datagrams go. */
public interface Transmitter {
  /** Sends or drops a datagram without blocking. The core reuses the array afterwards. */
  void transmit(Endpoint to, byte[] datagram, int length);

  /** The limit on what may be sent there, or null if there is none. */
  default @Nullable RateCap capToward(Endpoint to) {
    return null;
  }
}
