package io.dunlin.core.link;

/** Where the core's datagrams go. */
public interface Transmitter {
  /** Sends or drops a datagram without blocking. The core reuses the array afterwards. */
  void transmit(Endpoint to, byte[] datagram, int length);
}
