package io.dunlin.sim.net;

/** Whatever is plugged into a network: a Dunlin node, or a bare sender or receiver. */
public interface Host {
  /** Called once for each network that this host joins. */
  void attach(Port port);

  void receive(Datagram datagram);
}
