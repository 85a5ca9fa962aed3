package io.dunlin.sim.sharing;

/** CUBIC's window, after RFC 9438, with plain slow start. */
final class Cubic implements Tcp.Control {
  private static final double BETA = 0.7;
  private static final double C = 0.4;

  private double window = 10;
  private double renoWindow;
  private double peak;
  private double secondsToPeak;
  private long reducedAt = -1;

  @Override
  public void onDelivered(Tcp.Segment segment, long delivered, int inFlight, long now) {
    if (reducedAt < 0) {
      window++;
    } else if (segment.sentAt() > reducedAt) {
      double seconds = (now - reducedAt + now - segment.sentAt()) / 1e9;
      double target = Math.min(1.5 * window, peak + C * Math.pow(seconds - secondsToPeak, 3));
      renoWindow += 3 * (1 - BETA) / (1 + BETA) / window;
      window = Math.max(renoWindow, window + Math.max(0, target - window) / window);
    }
  }

  @Override
  public void onLost(Tcp.Segment segment, long now) {
    if (segment.sentAt() > reducedAt) {
      reducedAt = now;
      peak = window < peak ? window * (1 + BETA) / 2 : window;
      window = Math.max(2, BETA * window);
      renoWindow = window;
      secondsToPeak = Math.cbrt(Math.max(0, peak - window) / C);
    }
  }

  @Override
  public double window() {
    return window;
  }

  @Override
  public long gapNanos() {
    return 0;
  }
}
