package io.dunlin.sim.net;

/** Lets a test see datagrams, and drop them. */
public interface Tap {
  /** Returns false to drop the datagram. */
  boolean passes(Datagram datagram);
}
