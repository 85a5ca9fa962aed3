package io.dunlin.core.link;

import org.jspecify.annotations.Nullable;

/**
 * Somewhere that a driver can send a datagram: one neighbour's address, or the broadcast group of
 * one interface. Implementations are values, with a hash code that is the same in every run.
 */
public interface Endpoint {
  /** The least that {@link #maxDatagramBytes} may be. */
  int MIN_DATAGRAM_BYTES = 512;

  /** The largest UDP payload that gets there without IP fragmentation. */
  int maxDatagramBytes();

  /** The group whose broadcasts should reach this address, or null if there is none. */
  @Nullable Endpoint broadcastGroup();

  /**
   * Where a group's hellos go. They may reach more nodes than its other broadcasts do, if the
   * driver gives those nodes no {@link #broadcastGroup}.
   */
  default Endpoint forHellos() {
    return this;
  }
}
