package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MICRO;
import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;

/**
 * The beat at which a channel's sources come. If it is steady, a receiver can tell that one is lost
 * without being sent anything more.
 */
final class Cadence {
  private static final long TORRENT_GAP = 300 * MICRO;
  private static final long LEAST_GRACE = 200 * MICRO;
  private static final long LONGEST_GAP = 2 * Prober.LEAST_ASK_GAP;

  private long sourceAt = LONG_AGO;
  private long sourceTop;

  // Until more is known, sources are taken to come densely, but with no beat.
  private long gap = MILLI;
  private long jitter = MILLI;

  /** Takes the source below {@code top}. */
  void onSource(long top, long now) {
    if (top > sourceTop) {
      long sample = Math.min((now - sourceAt) / (top - sourceTop), LONGEST_GAP);
      jitter += (Math.min(Math.abs(sample - gap), gap) - jitter) / 32;
      gap += (sample - gap) / 32;
      sourceAt = now;
      sourceTop = top;
    }
  }

  long gap() {
    return gap;
  }

  long lastSourceAt() {
    return sourceAt;
  }

  /**
   * Whether the next source shows a loss about as soon as anything else could, and blocks fill so
   * fast that rows within them would save little time.
   */
  boolean isTorrent() {
    return gap < TORRENT_GAP;
  }

  boolean isStreaming(long now) {
    return gap < 2 * MILLI && now - sourceAt < 4 * MILLI;
  }

  /** Whether the next source will be along before a tail probe would be. */
  boolean isDense(long now) {
    return isMostlyDense() && now - sourceAt < Prober.LEAST_ASK_GAP;
  }

  boolean isMostlyDense() {
    return gap < Prober.LEAST_ASK_GAP;
  }

  /**
   * Whether the beat is quick and steady, with a margin for the jitter that a receiver will add.
   */
  boolean isPlain() {
    return isMostlyDense() && jitter < gap / 8;
  }

  /** When the source numbered {@code top} should have come. Never, without a quick, steady beat. */
  long overdueAt(long top) {
    return isMostlyDense() && jitter < gap / 4
        ? sourceAt + (top - sourceTop + 1) * gap + LEAST_GRACE + 3 * jitter
        : NEVER;
  }
}
