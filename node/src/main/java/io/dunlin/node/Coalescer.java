package io.dunlin.node;

import java.util.concurrent.locks.LockSupport;

/**
 * Keeps a streaming publisher from waking the loop for each message. A woken loop tends to take the
 * publisher's core, send one small datagram and park again, at a tenth of the possible rate. So
 * once messages come back to back, the loop pauses briefly between turns and finds a batch.
 * Likewise a loop that is flooded with datagrams lets them gather, since waking it for each costs
 * the sender more than sending does.
 *
 * <p>A lone message never waits, and nor does an exchange in which each message answers another.
 */
final class Coalescer {
  private static final long PAUSE_NANOS = 50_000;
  private static final long STREAK_GAP_NANOS = 50_000;
  private static final int STREAK_MESSAGES = 8;

  /** A turn that finds this much has no need of a larger batch. */
  private static final int FULL_TURN_BYTES = 64 << 10;

  /** Full datagrams at 20,000 a second, with nothing published in return, are a flood. */
  private static final int FLOOD_DATAGRAMS = 200;

  private static final long FLOOD_PERIOD_NANOS = 10_000_000;
  private static final long FLOOD_PAUSE_NANOS = 500_000;
  private static final int BULK_DATAGRAM_BYTES = 1000;
  private static final int FULL_TURN_DATAGRAMS = 64;

  private int turnDatagrams;
  private long floodDatagrams;
  private long floodPeriodStart = System.nanoTime();
  private boolean flooded;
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

  void onReceived(int datagramBytes) {
    turnDatagrams += datagramBytes >= BULK_DATAGRAM_BYTES ? 1 : 0;
  }

  void onDelivered() {
    streak = 0;
  }

  /** Ends a turn, and returns whether it paused. */
  boolean pauseIfStreaming() {
    if (turnMessages == 0) {
      return pauseIfFlooded();
    }
    floodDatagrams = 0;
    turnDatagrams = 0;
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

  private boolean pauseIfFlooded() {
    int datagrams = turnDatagrams;
    turnDatagrams = 0;
    if (datagrams == 0) {
      return false;
    }
    long now = System.nanoTime();
    if (now - floodPeriodStart > FLOOD_PERIOD_NANOS) {
      flooded = floodDatagrams >= FLOOD_DATAGRAMS * (now - floodPeriodStart) / FLOOD_PERIOD_NANOS;
      floodPeriodStart = now;
      floodDatagrams = 0;
    }
    floodDatagrams += datagrams;
    boolean pause = flooded && datagrams < FULL_TURN_DATAGRAMS;
    if (pause) {
      LockSupport.parkNanos(FLOOD_PAUSE_NANOS);
    }
    return pause;
  }
}
