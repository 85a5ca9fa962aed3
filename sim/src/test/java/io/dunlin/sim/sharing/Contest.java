package io.dunlin.sim.sharing;

import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.net.Datagram;
import io.dunlin.sim.net.Host;
import io.dunlin.sim.net.Port;
import io.dunlin.sim.workload.Subscriber;
import io.dunlin.sim.workload.Workload;
import java.time.Duration;

/** A publisher and a TCP flow that leave one host, through one queue. */
final class Contest {
  private static final int MESSAGE_BYTES = 1024;

  /** The parts of the link's rate that arrived as payload. */
  record Shares(double dunlin, double tcp) {}

  private final Simulation sim;
  private final Workload load;
  private final long bitsPerSecond;
  private final SimNode publisher;
  private final Subscriber subscriber;
  private final Tcp tcp;
  private Port shared;

  Contest(
      Simulation sim, Workload load, Tcp.Control rival, int mbit, Duration delay, int queueMillis) {
    this.sim = sim;
    this.load = load;
    bitsPerSecond = mbit * 1_000_000L;
    publisher = sim.node("publisher");
    SimNode reader = sim.node("reader");
    tcp = new Tcp(sim, rival, delay);
    sim.lan(new SharedHost(), reader, tcp)
        .rate(bitsPerSecond)
        .delay(delay)
        .jitter(Duration.ofNanos(20_000))
        .queueBytes(bitsPerSecond / 8000 * queueMillis);
    subscriber = load.subscribe(reader, "t");
  }

  void startDunlin() {
    load.publisher(publisher, "t").size(MESSAGE_BYTES).flatOut();
  }

  void startTcp() {
    tcp.startFrom(shared);
  }

  void stopTcp() {
    tcp.stop();
  }

  Shares measure(Duration time) {
    long messages = subscriber.delivered();
    long bytes = tcp.deliveredBytes();
    sim.runFor(time);
    double capacity = bitsPerSecond / 8000.0 * time.toMillis();
    return new Shares(
        (subscriber.delivered() - messages) * MESSAGE_BYTES / capacity,
        (tcp.deliveredBytes() - bytes) / capacity);
  }

  private final class SharedHost implements Host {
    @Override
    public void attach(Port port) {
      shared = port;
      publisher.attach(port);
    }

    @Override
    public void receive(Datagram datagram) {
      publisher.receive(datagram);
    }
  }
}
