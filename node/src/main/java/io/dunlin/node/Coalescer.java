package io.dunlin.node;

import java.util.concurrent.locks.LockSupport;

/**
 * Keeps a streaming publisher from waking the loop for each message. A woken loop tends to take the
 * publisher's core, send one small datagram and park again, at a tenth of the possible rate. So
 * once messages come back to back, the loop pauses briefly between turns and finds a batch.
 *
 * <p>A lone message never waits, and nor does an exchange in which each message answers another.
 */
final class Coalescer {
  private static final long PAUSE_NANOS = 50_000;
  private static final long STREAK_GAP_NANOS = 50_000;
  private static final int STREAK_MESSAGES = 8;

  /** A turn that finds this much has no need of a larger batch. */
  private static final int FULL_TURN_BYTES = 64 << 10;

  private int streak;
  private int turnMessages;
  private long turnBytes;
  private long lastActiveNanos;

  /** Notes a batch, whose first message was published at {@code firstNanos} by System.nanoTime. */
  void onPublished(int messages, long bytes, long firstNanos) {
    if (firstNanos - lastActiveNanos > STREAK_GAP_NANOS) {
      streak = 0;
    }
    streak = Math.min(streak + messages, STREAK_MESSAGES);
    turnMessages += messages;
    turnBytes += bytes;
  }

  void onDelivered() {
    streak = 0;
  }

  /** Ends a turn, and returns whether it paused. */
  boolean pauseIfStreaming() {
    if (turnMessages == 0) {
      return false;
    }
    boolean pause =
        Math.max(streak, turnMessages) >= STREAK_MESSAGES && turnBytes < FULL_TURN_BYTES;
    turnMessages = 0;
    turnBytes = 0;
    lastActiveNanos = System.nanoTime();
    if (pause) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    return pause;
  }
}
