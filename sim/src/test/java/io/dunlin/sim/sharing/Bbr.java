package io.dunlin.sim.sharing;

import java.util.Arrays;

/** The first version of BBR, which Linux ships. It takes no notice of loss. */
final class Bbr implements Tcp.Control {
  private static final double START_GAIN = 2.885;
  private static final double[] CYCLE = {1.25, 0.75, 1, 1, 1, 1, 1, 1};
  private static final long REMEASURE_GAP_NANOS = 10_000_000_000L;
  private static final long REMEASURE_NANOS = 250_000_000;
  private static final int LEAST_WINDOW = 4;

  private final double[] rates = new double[10];
  private double rate = 10 / 40e6;
  private double rateAtGrowth;
  private int flatRounds;
  private int round;
  private long roundEndsAfter;
  private long leastRoundTrip = 1_000_000_000;
  private long leastAt;
  private long remeasuringUntil;
  private boolean remeasuring;
  private boolean drained;
  private int phase;
  private long phaseAt;
  private boolean lostInPhase;

  @Override
  public void onDelivered(Tcp.Segment segment, long delivered, int inFlight, long now) {
    if (segment.deliveredBefore() >= roundEndsAfter && !remeasuring) {
      roundEndsAfter = delivered;
      rates[++round % rates.length] = 0;
      flatRounds = isStarting() && rate > 1.25 * rateAtGrowth ? 0 : flatRounds + 1;
      rateAtGrowth = flatRounds == 0 ? rate : rateAtGrowth;
    }
    double sample =
        (delivered - segment.deliveredBefore()) / (double) (now - segment.deliveredAt());
    rates[round % rates.length] = Math.max(rates[round % rates.length], sample);
    rate = Math.max(Arrays.stream(rates).max().orElseThrow(), round < 2 ? rate : 0);
    timeRoundTrip(now - segment.sentAt(), now);
    double path = rate * leastRoundTrip;
    drained |= !isStarting() && inFlight <= path;
    boolean lasted = now - phaseAt > leastRoundTrip;
    if (phase == 0
        ? lasted && (lostInPhase || inFlight >= CYCLE[0] * path)
        : lasted || (phase == 1 && inFlight <= path)) {
      phase = (phase + 1) % CYCLE.length;
      phaseAt = now;
      lostInPhase = false;
    }
  }

  @Override
  public void onLost(Tcp.Segment segment, long now) {
    lostInPhase = true;
  }

  @Override
  public double window() {
    double gain = isStarting() ? START_GAIN : 2;
    return remeasuring ? LEAST_WINDOW : gain * rate * leastRoundTrip + 2 * LEAST_WINDOW;
  }

  @Override
  public long gapNanos() {
    return (long)
        (1 / (rate * (isStarting() ? START_GAIN : drained ? CYCLE[phase] : 1 / START_GAIN)));
  }

  private boolean isStarting() {
    return flatRounds < 3;
  }

  private void timeRoundTrip(long roundTrip, long now) {
    boolean stale = round > 1 && now - leastAt > REMEASURE_GAP_NANOS;
    if (roundTrip < leastRoundTrip || stale) {
      leastRoundTrip = roundTrip;
      leastAt = now;
    }
    remeasuringUntil = stale ? now + REMEASURE_NANOS : remeasuringUntil;
    remeasuring = now < remeasuringUntil;
  }
}
