package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.MICRO;

import io.dunlin.core.coding.BlockCode;

/**
 * How many repair rows a channel sends before anyone asks.
 *
 * <p>With capacity to spare, rows follow the sources closely, for at most as many bytes again, so
 * that a loss is mended without a round trip. Where a round trip is next to nothing, a dense stream
 * spends less on nudges, and rows go only where they are needed. Without spare capacity, each full
 * block gets the rows that its expected loss will use, and acknowledgements call for the rest. A
 * clean link gets none.
 */
final class Parity {
  /** A round trip that is next to nothing. */
  static final long NEAR = 500 * MICRO;

  /** By how much the time that a datagram takes may vary on such a path. */
  static final long NEAR_JITTER = 150 * MICRO;

  /** Spare bytes spent per source byte, per unit of loss: all that is allowed at 10% loss. */
  private static final double SPEND_PER_LOSS = 10;

  /** What is spent at most, acknowledgements included, unless heavy loss needs more. */
  private static final double USUAL_SPEND = 0.8;

  private static final double LEAST_SPEND_PER_LOSS = 3.3;

  /** About what a datagram takes on the wire beside its payload, so also a nudge or an answer. */
  private static final int DATAGRAM_BYTES = 84;

  private static final int MOST_CLOSING_ROWS = 6;
  private static final double CLOSING_ROWS_PER_LOSS = 25;
  private final Cadence cadence;
  private double creditBytes;

  Parity(Cadence cadence) {
    this.cadence = cadence;
  }

  /** Rows enough to make up a shortfall, although some of them will be lost too. */
  static int rowsToMend(int shortfall, double loss, boolean generous) {
    double rows = shortfall / (1 - loss);
    return (int) (generous && loss > 0.02 ? Math.ceil(rows) : Math.round(rows));
  }

  /** The rows to send at once when a block has filled. */
  static int closingRows(SentBlock block, double loss, double meanBurst, boolean generous) {
    // With spare capacity, only the last few sources are still thinly covered.
    // A block that closes short holds up a round trip's worth of messages, so they get plenty.
    double closing = Math.min(MOST_CLOSING_ROWS, Math.ceil(CLOSING_ROWS_PER_LOSS * loss));
    return generous
        ? (int) Math.round(Math.min(closing * meanBurst, 1.5 * MOST_CLOSING_ROWS))
        : (int) (block.count() * loss / (1 - loss));
  }

  /** The part of a loss that is left to insure, beyond what a base layer does. */
  static double beyond(double baseLoss, double loss) {
    return Math.max(0, Math.min(loss, USUAL_SPEND / SPEND_PER_LOSS) - baseLoss);
  }

  /** The rows that will close a block are saved for, or the next would begin with none. */
  void onSource(int bytes, SentBlock block, double loss, int closingRows, boolean generous) {
    double most = Math.max(USUAL_SPEND, Math.min(1, LEAST_SPEND_PER_LOSS * loss));
    double saved = (double) closingRows / BlockCode.MAX_SOURCES;
    double earned = (bytes + DATAGRAM_BYTES) * Math.min(most - saved, SPEND_PER_LOSS * loss);
    creditBytes = generous ? Math.min(creditBytes + earned, 8.0 * cost(block)) : 0;
  }

  boolean canAffordRow(SentBlock block) {
    return creditBytes >= cost(block);
  }

  void onRow(SentBlock block) {
    creditBytes = Math.max(creditBytes - cost(block), -2.0 * cost(block));
  }

  /** A dense stream's acknowledgements count as spent; a sparse one's would leave it no rows. */
  void onAck(long now) {
    creditBytes -= cadence.isDense(now) && creditBytes > -8 * DATAGRAM_BYTES ? DATAGRAM_BYTES : 0;
  }

  /**
   * Whether a loss is better shown to its receiver, and mended on request, than guarded against.
   */
  boolean prefersNudges(SentBlock block, double leastRoundTripNanos, long now) {
    return leastRoundTripNanos < NEAR
        && cadence.isDense(now)
        && block.rowBytes() > 2 * DATAGRAM_BYTES;
  }

  /** Pays for a nudge, if there is enough left. */
  boolean takeNudge() {
    boolean affordable = creditBytes >= DATAGRAM_BYTES;
    creditBytes -= affordable ? DATAGRAM_BYTES : 0;
    return affordable;
  }

  private static int cost(SentBlock block) {
    return block.rowBytes() + DATAGRAM_BYTES;
  }

  /** How long to hold a row back, so that the burst that took its source does not take it too. */
  long spacing(double loss, double meanBurst, long roundTripNanos) {
    double beyondChance = meanBurst - 1.25 / (1 - loss);
    return beyondChance <= 0 ? 0 : Math.min((long) (meanBurst * cadence.gap()), roundTripNanos / 2);
  }
}
