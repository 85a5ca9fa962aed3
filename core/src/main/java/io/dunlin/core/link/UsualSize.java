package io.dunlin.core.link;

/**
 * What a channel mostly sends in one turn. A row is as long as the longest source before it in its
 * block, so a few messages that a pause had let gather would make the rest of that block's parity
 * several times dearer. Cut to the usual size, they do not.
 */
final class UsualSize {
  private static final int LEAST_BYTES = 256;

  /** Stepping up by this, and down by one, settles where one turn in twenty is larger. */
  private static final int STEP_BYTES = 19;

  /** Headers vary by a few bytes, which must not cost a second datagram. */
  private static final int MARGIN_BYTES = 6;

  /** More than this in one turn is bulk. */
  private static final int MOST_CUT_BYTES = 4 << 10;

  private int bytes = MOST_CUT_BYTES;
  private int turnBytes;

  void onSource(int sourceBytes) {
    turnBytes += sourceBytes;
  }

  void endTurn() {
    if (turnBytes > bytes) {
      bytes = Math.min(bytes + STEP_BYTES, MOST_CUT_BYTES);
    } else if (turnBytes > 0) {
      bytes -= 1 + (bytes - turnBytes) / 64;
    }
    turnBytes = 0;
  }

  /** How long the next source should be, at most. */
  int limit() {
    return turnBytes < MOST_CUT_BYTES
        ? Math.max(LEAST_BYTES, bytes + MARGIN_BYTES)
        : Integer.MAX_VALUE;
  }
}
