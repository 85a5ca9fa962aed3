package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.SECOND;

import java.util.Arrays;

/**
 * What airtime costs on one interface or point-to-point link, timed from pairs of datagrams.
 *
 * <p>Airtime is scarce when the medium is slow, and busy for the number of nodes that share it.
 * Then nothing is spent on latency: acknowledgements ride on hellos, and parity covers only what
 * loss requires.
 */
final class Medium {
  /** Below this size, the fixed cost of a datagram hides the medium's rate. */
  static final int TIMED_BYTES = 256;

  /** From 20 Mbit/s up, a pair measures the hosts more than the medium. */
  private static final double FAST_NANOS_PER_BYTE = 400;

  private static final int LOWER_HEADER_BYTES = 60;
  private static final long LOAD_PERIOD = 2 * SECOND;
  private static final double SCARCE_LOAD = 0.2;

  private final Pace unicast = new Pace();
  private final Pace broadcast = new Pace();
  private int sharers = 2;
  private long sources;
  private double busyNanos;
  private double lastLoad;
  private long periodStart;

  static int paceCode(long gapNanos, int bytes) {
    double nanosPerByte = Math.max(2, (double) gapNanos / (bytes + LOWER_HEADER_BYTES));
    return (int) Math.min(255, Math.round(8 * StrictMath.log(nanosPerByte) / StrictMath.log(2)));
  }

  void setSharers(int sharers) {
    this.sharers = sharers;
  }

  void onPace(boolean byBroadcast, int code, long now) {
    pace(byBroadcast).add(StrictMath.pow(2, code / 8.0), now);
  }

  void onSourceSent() {
    sources++;
  }

  /** Counts a datagram that was sent or heard. */
  void onDatagram(boolean byBroadcast, int bytes, long now) {
    roll(now);
    Pace pace = pace(byBroadcast).samples > 0 ? pace(byBroadcast) : pace(!byBroadcast);
    if (pace.isSlow()) {
      busyNanos += (bytes + LOWER_HEADER_BYTES) * pace.nanosPerByte;
    }
  }

  boolean isScarce(long now) {
    roll(now);
    return Math.max(lastLoad, busyNanos / LOAD_PERIOD) * sharers > SCARCE_LOAD;
  }

  /** Whether one broadcast, with its repairs, costs less than this many unicasts. */
  boolean favoursBroadcast(double unicasts, double broadcastLoss) {
    if (broadcast.isSlow() && unicast.samples == 0) {
      return false; // Using unicast is how it gets timed.
    }
    return broadcast.nanosPerByte < unicasts * unicast.nanosPerByte * (1 - broadcastLoss);
  }

  /** Whether to follow the datagram just sent with padding, since no pair has come by itself. */
  boolean takeTurnToTime(boolean byBroadcast, long now) {
    Pace pace = pace(byBroadcast);
    long sinceTried = now - pace.triedAt;
    boolean due =
        (pace.tries < 3 && pace.samples < 3)
            ? sinceTried > 100 * MILLI
            : (sources - pace.sourcesAtTry >= 64
                && sinceTried > (pace.isSlow() ? 100 * MILLI : 10 * SECOND));
    if (due) {
      pace.tries++;
      pace.restartWait(now);
    }
    return due;
  }

  private Pace pace(boolean byBroadcast) {
    return byBroadcast ? broadcast : unicast;
  }

  private void roll(long now) {
    if (now - periodStart >= LOAD_PERIOD) {
      lastLoad = (lastLoad + busyNanos / (now - periodStart)) / 2;
      busyNanos = 0;
      periodStart = now;
    }
  }

  /** The best of the last few timings: other traffic and busy hosts mostly stretch a pair. */
  private final class Pace {
    final double[] recent = new double[4];
    double nanosPerByte = FAST_NANOS_PER_BYTE;
    long samples;
    long tries;
    long triedAt = LONG_AGO;
    long sourcesAtTry;

    void add(double sample, long now) {
      if (samples == 0) {
        Arrays.fill(recent, sample);
      }
      recent[(int) (samples++ % recent.length)] = sample;
      double best = Math.min(Math.min(recent[0], recent[1]), Math.min(recent[2], recent[3]));
      nanosPerByte = Math.max(best, FAST_NANOS_PER_BYTE);
      restartWait(now);
    }

    void restartWait(long now) {
      triedAt = now;
      sourcesAtTry = sources;
    }

    boolean isSlow() {
      return nanosPerByte > FAST_NANOS_PER_BYTE;
    }
  }
}
