package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.wire.LinkFrames.Hello;
import java.util.Arrays;

/**
 * How many times longer than usual a medium's timers run, so that everyone's hellos fit a tenth of
 * its airtime. It is 1 on Wi-Fi. At 20 kbit/s, five nodes at the usual pace would fill a third of
 * the air with hellos, and the rest with asking again for answers that are only queued.
 */
final class Tempo {
  private static final double HELLO_SHARE = 0.1;

  /** With its acknowledgements, and the headers below it. */
  private static final int HELLO_BYTES = 150;

  /** A handshake that has taken this long may be stuck in a jam. */
  private static final long PATIENCE = SECOND;

  /** Datagrams further apart than at 4 kbit/s are taken for a quiet medium, not a full one. */
  private static final double SLOWEST_GUESS = 2.0 * MILLI;

  /** How fast the closest spacing is forgotten, for each datagram: a stalled host may fake one. */
  private static final double FORGETTING = 1.02;

  private static final double UNKNOWN = Double.POSITIVE_INFINITY;

  private final double leastNanosPerByte;
  private final double[] timings = new double[32];
  private int nextTiming;
  private double best = UNKNOWN;
  private double secondBest = UNKNOWN;
  private double closest = UNKNOWN;
  private long firstHeardAt = NEVER;
  private long heardAt = LONG_AGO;
  private int announced;
  private int nodes = 2;
  private int times;

  Tempo(double leastNanosPerByte) {
    this.leastNanosPerByte = leastNanosPerByte;
    Arrays.fill(timings, UNKNOWN);
    update();
  }

  int times() {
    return times;
  }

  void setNodes(int nodes) {
    if (nodes != this.nodes) {
      this.nodes = nodes;
      update();
    }
  }

  /** Whether it rests on timed pairs of datagrams, which only a link can give. */
  boolean isMeasured() {
    return secondBest < UNKNOWN;
  }

  /** A newcomer follows those who have measured, until it has too. */
  void onHello(Hello hello) {
    announced = hello.isTempoMeasured() ? hello.tempo() : announced;
    update();
  }

  /** In a jam no link comes up. But datagrams then come back to back, which shows the rate. */
  void onOpenDatagram(int wireBytes, long now) {
    double spacing = Math.max(leastNanosPerByte, (double) (now - heardAt) / wireBytes);
    closest = Math.min(closest * FORGETTING, spacing);
    firstHeardAt = Math.min(firstHeardAt, now);
    heardAt = now;
    update();
  }

  /**
   * Contention stretches most timings and a stalled host shrinks one, so the second best counts.
   */
  void onTiming(double nanosPerByte) {
    timings[nextTiming] = nanosPerByte;
    nextTiming = (nextTiming + 1) % timings.length;
    best = UNKNOWN;
    secondBest = UNKNOWN;
    for (double timing : timings) {
      secondBest = Math.min(secondBest, Math.max(best, timing));
      best = Math.min(best, timing);
    }
    update();
  }

  private void update() {
    if (isMeasured()) {
      times = neededAt(Math.min(secondBest, closest));
    } else if (announced > 0) {
      times = Math.max(announced, neededAt(0));
    } else {
      boolean jammed = heardAt - PATIENCE > firstHeardAt && closest < SLOWEST_GUESS;
      times = neededAt(jammed ? Math.min(best, closest) : 0);
    }
  }

  private int neededAt(double nanosPerByte) {
    double helloNanos = HELLO_BYTES * Math.max(leastNanosPerByte, nanosPerByte);
    double needed = nodes * helloNanos / (HELLO_SHARE * Group.HELLO_GAP);
    return (int) Math.min(Hello.SLOWEST_TEMPO, Math.ceil(needed));
  }
}
