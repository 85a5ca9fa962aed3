package io.dunlin.sim.net;

/** A host's interface to one network. It starts switched on. */
public interface Port {
  Address address();

  /** Queues or drops the datagram. No host receives it before this returns. */
  void send(Datagram datagram);

  /** Follows the host's power. A radio that is off loses its queue and acknowledges nothing. */
  default void power(boolean on) {}
}
