package io.dunlin.sim.sharing;

import io.dunlin.sim.Simulation;
import io.dunlin.sim.net.Datagram;
import io.dunlin.sim.net.Host;
import io.dunlin.sim.net.Port;
import io.dunlin.sim.time.Timer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * A bulk TCP flow, as far as its congestion control goes, and the host that it ends at. Each
 * segment is acknowledged selectively, and a new one stands in for a retransmission.
 */
final class Tcp implements Host {
  static final int SEGMENT_BYTES = 1400;
  private static final long TIMEOUT_NANOS = 500_000_000;

  /** What the flow had delivered, and when, at the time that a segment left. */
  record Segment(int number, long sentAt, long deliveredBefore, long deliveredAt) {}

  /** Counts in segments and nanoseconds. */
  interface Control {
    void onDelivered(Segment segment, long delivered, int inFlight, long now);

    void onLost(Segment segment, long now);

    double window();

    long gapNanos();
  }

  private final Simulation sim;
  private final Control control;
  private final Duration wayBack;
  private final Queue<Segment> inFlight = new ArrayDeque<>();
  private final Timer timer;
  private Port source;
  private Port sink;
  private int sent;
  private long delivered;
  private long deliveredAt;
  private long pacedUntil;

  Tcp(Simulation sim, Control control, Duration wayBack) {
    this.sim = sim;
    this.control = control;
    this.wayBack = wayBack;
    timer = sim.loop().timer(this::send);
  }

  void startFrom(Port port) {
    source = port;
    deliveredAt = sim.nowNanos();
    send();
  }

  void stop() {
    source = null;
  }

  long deliveredBytes() {
    return delivered * SEGMENT_BYTES;
  }

  @Override
  public void attach(Port port) {
    sink = port;
  }

  @Override
  public void receive(Datagram datagram) {
    if (!datagram.isBroadcast()) {
      sim.after(wayBack, () -> onAck(ByteBuffer.wrap(datagram.bytes()).getInt()));
    }
  }

  private void onAck(int number) {
    long now = sim.nowNanos();
    while (!inFlight.isEmpty() && inFlight.element().number() <= number) {
      Segment segment = inFlight.remove();
      if (segment.number() < number) {
        control.onLost(segment, now);
      } else {
        control.onDelivered(segment, ++delivered, inFlight.size(), now);
        deliveredAt = now;
      }
    }
    send();
  }

  private void send() {
    long now = sim.nowNanos();
    while (!inFlight.isEmpty() && now - inFlight.element().sentAt() >= TIMEOUT_NANOS) {
      control.onLost(inFlight.remove(), now);
    }
    while (source != null && inFlight.size() < control.window() && now >= pacedUntil) {
      inFlight.add(new Segment(sent, now, delivered, deliveredAt));
      byte[] bytes = ByteBuffer.allocate(SEGMENT_BYTES).putInt(sent++).array();
      source.send(new Datagram(source.address(), sink.address(), bytes));
      // Without any jitter, a full queue would always refuse the same flow.
      pacedUntil = now + control.gapNanos() + sent * 7919L % 50_000;
    }
    timer.setNoLaterThan(now < pacedUntil ? pacedUntil : now + TIMEOUT_NANOS);
  }
}
