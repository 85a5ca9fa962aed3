package io.dunlin.sim.net;

import io.dunlin.sim.Simulation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A host with no engine: it sends what it is told to, and notes what arrives. */
public final class BareHost implements Host {
  public record Arrival(long nanos, Address from, int number) {}

  public final List<Arrival> arrivals = new ArrayList<>();
  private final Simulation simulation;
  private Port port;
  private int nextNumber;

  public BareHost(Simulation simulation) {
    this.simulation = simulation;
  }

  public void send(BareHost to, int bytes) {
    send(to.port.address(), bytes);
  }

  public void broadcast(int bytes) {
    send(port.address().broadcastGroup(), bytes);
  }

  private void send(Address to, int bytes) {
    port.send(
        new Datagram(port.address(), to, ByteBuffer.allocate(bytes).putInt(nextNumber++).array()));
  }

  public List<Integer> numbers() {
    return arrivals.stream().map(Arrival::number).toList();
  }

  @Override
  public void attach(Port port) {
    this.port = port;
  }

  @Override
  public void receive(Datagram datagram) {
    arrivals.add(
        new Arrival(
            simulation.nowNanos(), datagram.from(), ByteBuffer.wrap(datagram.bytes()).getInt()));
  }
}
