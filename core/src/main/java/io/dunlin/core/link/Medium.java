package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.wire.LinkFrames.Hello;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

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

  private static final double BRISK_NANOS_PER_BYTE = 2700;

  /** 1 Mbit/s, at which Wi-Fi may broadcast. */
  private static final double UNTIMED_NANOS_PER_BYTE = 8000;

  private static final int ENOUGH_TIMINGS = 3;
  private static final long RETIMING_GAP = 100 * MILLI;
  private static final int CROWD = 5;
  private static final int CONTENDERS = 6;
  private static final int THRONG = 30;
  private static final int CONTROL_OVERHEAD_BYTES = 100;

  /** How many equal shares of a slow, crowded medium one node may take. */
  private static final double MOST_SHARES = 2;

  private static final long SHARE_BURST = 500 * MILLI;
  private static final long PROBE_COST = 300 * MILLI;
  private static final int LOWER_HEADER_BYTES = 60;
  private static final long LOAD_PERIOD = 2 * SECOND;
  private static final double SCARCE_LOAD = 0.2;

  private final double leastNanosPerByte;
  private final Pace unicast;
  private final Pace broadcast;
  private final ControlShare control = new ControlShare();
  private final Tempo tempo;
  private int sharers = 2;
  private int heard;

  /** Neighbours lately linked, up or down: unlike the others, a count that no jam lowers. */
  private int known;

  private long sources;
  private double busyNanos;
  private double lastLoad;
  private long periodStart;
  private long probesPaidUntil;
  private long sharePaidUntil;

  /** Under a rate cap, a medium counts as no faster than the cap. 0 is none. */
  Medium(long capBitsPerSecond) {
    leastNanosPerByte =
        Math.max(FAST_NANOS_PER_BYTE, capBitsPerSecond == 0 ? 0 : 8e9 / capBitsPerSecond);
    unicast = new Pace();
    broadcast = new Pace();
    tempo = new Tempo(leastNanosPerByte);
  }

  static int paceCode(long gapNanos, int bytes) {
    double nanosPerByte = Math.max(2, (double) gapNanos / (bytes + LOWER_HEADER_BYTES));
    return (int) Math.min(255, Math.round(8 * StrictMath.log(nanosPerByte) / StrictMath.log(2)));
  }

  boolean isTimed() {
    return unicast.samples + broadcast.samples > 0;
  }

  double bytesPerNano() {
    return 1 / (unicast.samples > 0 ? unicast : broadcast).nanosPerByte;
  }

  /** Whether pairs of datagrams, or a cap, put the medium's rate under 20 Mbit/s. */
  boolean isKnownToBeSlow() {
    return timed(false).isSlow();
  }

  void setSharers(int sharers) {
    this.sharers = sharers;
    tempo.setNodes(crowd());
  }

  /** See {@link Tempo}. */
  int tempo() {
    return tempo.times();
  }

  boolean isTempoMeasured() {
    return tempo.isMeasured();
  }

  /** Takes a datagram of a node that may not be verified yet, and its hello if it is one. */
  void onOpenDatagram(int bytes, @Nullable Hello hello, long now) {
    tempo.onOpenDatagram(bytes + LOWER_HEADER_BYTES, now);
    if (hello != null) {
      tempo.onHello(hello);
    }
  }

  /** How many nodes are heard, linked or not: a crowd that boots has no links yet. */
  void setHeard(int nodes) {
    heard = nodes;
    tempo.setNodes(crowd());
  }

  ControlShare control() {
    return control;
  }

  /** Charges control frames that this node sends. */
  void onControlSent(boolean byBroadcast, int bytes, long now) {
    if (mayBeTooSlowFor(crowd())) {
      Pace pace = timed(byBroadcast);
      double nanosPerByte = pace.samples > 0 ? pace.nanosPerByte : UNTIMED_NANOS_PER_BYTE;
      control.charge((bytes + CONTROL_OVERHEAD_BYTES) * nanosPerByte, crowd(), now);
    }
  }

  /** Whether the crowd is so large that even frames for one neighbour must keep to its share. */
  boolean isThronged() {
    return crowd() >= THRONG && mayBeTooSlowFor(crowd());
  }

  void setKnown(int nodes) {
    known = nodes;
  }

  /**
   * Whether lost broadcasts are likely to be collisions. Turning to unicast then only adds to them,
   * until the medium collapses.
   */
  boolean isContended() {
    return known >= CONTENDERS && mayBeTooSlowFor(known);
  }

  private int crowd() {
    return Math.max(sharers, heard + 1);
  }

  void onPace(boolean byBroadcast, int code, long now) {
    Pace pace = pace(byBroadcast);
    double before = pace.nanosPerByte;
    double timing = StrictMath.pow(2, code / 8.0);
    tempo.onTiming(timing);
    if (pace.doubts(timing, now)) {
      return;
    }
    pace.add(timing, now);
    holdUnicastToBroadcast();
    if (pace.nanosPerByte < before / 4) {
      // The load so far was priced by a pair that a stalled host had stretched.
      busyNanos = 0;
      lastLoad = 0;
    }
  }

  /** Jitter stretches pairs, but a medium is no slower than what it has delivered. */
  void onDelivered(boolean byBroadcast, double bytesPerNano) {
    Pace pace = pace(byBroadcast);
    if (pace.isSlow() && bytesPerNano * pace.nanosPerByte > 2) {
      pace.nanosPerByte = Math.max(1 / bytesPerNano, leastNanosPerByte);
      tempo.onTiming(pace.nanosPerByte);
      holdUnicastToBroadcast();
    }
  }

  /**
   * No medium that broadcasts fast is slow to unicast. Where data goes by broadcast, a timing of
   * unicasts that a starting host had stretched would otherwise stand for good.
   */
  private void holdUnicastToBroadcast() {
    if (broadcast.samples > 0 && !broadcast.isSlow()) {
      unicast.nanosPerByte = broadcast.nanosPerByte;
    }
  }

  void onSourceSent() {
    sources++;
  }

  /**
   * Charges a datagram that this node sent. In a slow crowd, a backlog sent at full speed drowns
   * the hellos that keep routes alive, and every broken route adds to the backlog.
   */
  void onSent(boolean byBroadcast, int bytes, long now) {
    onDatagram(byBroadcast, bytes, now);
    if (mayBeTooSlowFor(sharers)) {
      double airtime = (bytes + LOWER_HEADER_BYTES) * timed(byBroadcast).nanosPerByte;
      long paidUntil = Math.max(sharePaidUntil, now) + (long) (airtime * sharers / MOST_SHARES);
      sharePaidUntil = Math.min(paidUntil, now + 2 * SHARE_BURST);
    }
  }

  /** When this node's share of the airtime next allows it to send data. */
  long nextDataAt() {
    return sharePaidUntil - SHARE_BURST;
  }

  private Pace timed(boolean byBroadcast) {
    return pace(byBroadcast).samples > 0 ? pace(byBroadcast) : pace(!byBroadcast);
  }

  /** Counts a datagram that was sent or heard. */
  void onDatagram(boolean byBroadcast, int bytes, long now) {
    roll(now);
    Pace pace = timed(byBroadcast);
    if (pace.isSlow()) {
      busyNanos += (bytes + LOWER_HEADER_BYTES) * pace.nanosPerByte;
    }
  }

  boolean isScarce(long now) {
    roll(now);
    return tempo() > 1
        || mayBeTooSlowFor(crowd())
        || Math.max(lastLoad, busyNanos / LOAD_PERIOD) * sharers > SCARCE_LOAD;
  }

  /** Whether this is a crowd, on a medium that is not known to carry more than 3 Mbit/s. */
  boolean mayBeTooSlowFor(int nodes) {
    return nodes >= CROWD && !unicast.isBrisk() && !broadcast.isBrisk();
  }

  /**
   * Rations probes where airtime is scarce: when it is congested, more of them only add to that.
   */
  boolean takeTurnToProbe(long now) {
    if (!isScarce(now)) {
      return true;
    }
    long cost = PROBE_COST * tempo();
    if (probesPaidUntil > now + 2 * cost) {
      return false;
    }
    probesPaidUntil = Math.max(probesPaidUntil, now) + cost * (isThronged() ? crowd() / 10 : 1);
    return true;
  }

  /** Whether one broadcast, with its repairs, costs less than this many unicasts. */
  boolean favoursBroadcast(double unicasts, double broadcastLoss) {
    if (broadcast.isSlow() && unicast.samples == 0) {
      return false; // Using unicast is how it gets timed.
    }
    // A lost broadcast costs twice: its repair, and the acknowledgement that calls for that.
    double worth = (1 - broadcastLoss) * (isContended() ? 1 : 1 - broadcastLoss);
    return broadcast.nanosPerByte < unicasts * unicast.nanosPerByte * worth;
  }

  /** How many unicasts cost no more than one broadcast to an audience of this size. */
  int unicastsForABroadcast(int audience, boolean generous, long now) {
    if (!unicast.isBrisk() && (broadcast.isSlow() || isScarce(now))) {
      return 0; // On a slow medium, a row that others overhear is seldom wasted.
    }
    if (generous && !broadcast.isSlow() && !unicast.isSlow()) {
      return (1 + audience) / 2; // What costs here is to handle a datagram, at either end.
    }
    // Where airtime is scarce, rows wait to be called for, and each is of use to only some.
    return (int)
        Math.round((isScarce(now) ? 2 : 1) * broadcast.nanosPerByte / unicast.nanosPerByte);
  }

  /** Whether to follow the datagram just sent with padding, since no pair has come by itself. */
  boolean takeTurnToTime(boolean byBroadcast, long now) {
    Pace pace = pace(byBroadcast);
    long sinceTried = (now - pace.triedAt) / tempo();
    boolean due;
    boolean unsure = pace.samples < ENOUGH_TIMINGS || pace.doubtedAt != NEVER;
    if (unsure && pace.tries < ENOUGH_TIMINGS) {
      due = sinceTried > RETIMING_GAP;
    } else if (tempo() > 1 && !tempo.isMeasured()) {
      due = sinceTried > 2 * SECOND;
    } else if (sources - pace.sourcesAtTry >= 64) {
      due = sinceTried > (pace.isSlow() ? RETIMING_GAP : 10 * SECOND);
    } else {
      due = sinceTried > 20 * SECOND && mayBeTooSlowFor(sharers);
    }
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
      lastLoad = (lastLoad + Math.min(1, busyNanos / (now - periodStart))) / 2;
      busyNanos = 0;
      periodStart = now;
    }
  }

  /** The best of the last few timings: other traffic and busy hosts mostly stretch a pair. */
  private final class Pace {
    final double[] recent = new double[8];
    double nanosPerByte = leastNanosPerByte;
    long samples;
    long tries;
    long triedAt = LONG_AGO;
    long sourcesAtTry;
    long doubtedAt = NEVER;

    /**
     * Pairs that wait for a paused host seem to come at once. So a medium that is known to be slow
     * counts as much faster only if the next timing, a while later, agrees.
     */
    boolean doubts(double sample, long now) {
      if (samples < ENOUGH_TIMINGS || !isSlow() || sample >= nanosPerByte / 4) {
        return false;
      }
      if (doubtedAt == NEVER) {
        doubtedAt = now;
        tries = 0;
      }
      return now - doubtedAt < RETIMING_GAP;
    }

    void add(double sample, long now) {
      doubtedAt = NEVER;
      if (samples == 0) {
        Arrays.fill(recent, sample);
      }
      recent[(int) (samples++ % recent.length)] = sample;
      double best = sample;
      for (double each : recent) {
        best = Math.min(best, each);
      }
      nanosPerByte = Math.max(best, leastNanosPerByte);
      restartWait(now);
    }

    void restartWait(long now) {
      triedAt = now;
      sourcesAtTry = sources;
    }

    boolean isBrisk() {
      return samples > 0 && nanosPerByte < BRISK_NANOS_PER_BYTE;
    }

    boolean isSlow() {
      return nanosPerByte > FAST_NANOS_PER_BYTE;
    }
  }
}
