package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MICRO;
import static io.dunlin.core.base.Nanos.NEVER;

/**
 * The beat at which a channel's sources come. If it is steady, a receiver can tell that one is lost
 * without being sent anything more.
 */
final class Cadence {
  private static final long LEAST_GRACE = 200 * MICRO;
  private static final long LONGEST_GAP = 2 * Prober.LEAST_ASK_GAP;

  private long sourceAt = LONG_AGO;
  private long sourceTop;
  private long gap = Prober.LEAST_ASK_GAP;
  private long jitter;

  /** Takes the source below {@code top}. */
  void onSource(long top, long now) {
    if (top > sourceTop) {
      long sample = Math.min((now - sourceAt) / (top - sourceTop), LONGEST_GAP);
      jitter += (Math.min(Math.abs(sample - gap), gap) - jitter) / 32;
      gap += (sample - gap) / 16;
      sourceAt = now;
      sourceTop = top;
    }
  }

  /** Whether the next source shows a loss about as soon as anything else could. */
  boolean isTorrent() {
    return gap < Parity.TORRENT_GAP;
  }

  /**
   * Whether the beat is quick and steady, with a margin for the jitter that a receiver will add.
   */
  boolean isPlain() {
    return gap < Prober.LEAST_ASK_GAP && jitter < gap / 8;
  }

  /** When the source numbered {@code top} should have come. Never, without a quick, steady beat. */
  long overdueAt(long top) {
    return gap < Prober.LEAST_ASK_GAP && jitter < gap / 4
        ? sourceAt + (top - sourceTop + 1) * gap + LEAST_GRACE + 3 * jitter
        : NEVER;
  }
}
