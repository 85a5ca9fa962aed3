package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MICRO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.SECOND;

import java.util.Arrays;

/**
 * What a path's narrowest link carries for all its flows together. Datagrams that are sent at one
 * instant, as a train, enter its queue together, so no other flow comes between them. They leave at
 * the link's full rate, and each takes that much longer to be acknowledged than the one before.
 */
final class Bottleneck {
  /** A train carries what its sender would have in this time. */
  private static final long TRAIN = 10 * MILLI;

  private static final int SHORTEST_TRAIN = 5;
  private static final int LONGEST_TRAIN = 64;

  /** Any less could be the hosts' jitter. */
  private static final long LEAST_SPREAD = 1500 * MICRO;

  private static final int ENOUGH_TIMINGS = 3;
  private static final double AGREEMENT = 1.2;
  private static final long TIMING_GAP = SECOND;

  private final int datagramBytes;
  private final double[] recent = new double[7];
  private int timings;
  private double bytesPerNano = Double.NaN;
  private long triedAt = LONG_AGO;

  private long trainSentAt = LONG_AGO;
  private long firstRoundTrip;
  private long spread;
  private long trainBytes;

  Bottleneck(int datagramBytes) {
    this.datagramBytes = datagramBytes;
  }

  /** The median of the last few timings. It is NaN unless enough of them agree. */
  double bytesPerNano() {
    return bytesPerNano;
  }

  /** How many datagrams to send as a train, at this rate, or 0 if none is due. */
  int takeTrain(double sendRate, long now) {
    if (now - triedAt < TIMING_GAP && (timings >= recent.length || !Double.isNaN(bytesPerNano))) {
      return 0;
    }
    triedAt = now;
    return (int)
        Math.max(SHORTEST_TRAIN, Math.min(LONGEST_TRAIN, sendRate * TRAIN / datagramBytes));
  }

  /** Takes an acknowledgement, and what arrived between the last one's datagram and its own. */
  void onAck(long deliveredBytes, long sentAt, long roundTripNanos) {
    if (sentAt == trainSentAt) {
      trainBytes += deliveredBytes;
      spread = roundTripNanos - firstRoundTrip;
      return;
    }
    if (spread >= LEAST_SPREAD && trainBytes > 2L * datagramBytes) {
      add((double) trainBytes / spread);
    }
    trainSentAt = sentAt;
    firstRoundTrip = roundTripNanos;
    trainBytes = 0;
    spread = 0;
  }

  private void add(double timing) {
    recent[Math.floorMod(timings++, recent.length)] = timing;
    if (timings >= ENOUGH_TIMINGS) {
      double[] sorted = Arrays.copyOf(recent, Math.min(timings, recent.length));
      Arrays.sort(sorted);
      int middle = sorted.length / 2;
      // On a fast link, what is timed is the hosts, and they are erratic.
      bytesPerNano =
          sorted[middle + 1] < AGREEMENT * sorted[middle - 1] ? sorted[middle] : Double.NaN;
    }
  }
}
