package io.dunlin.node;

/**
 * Keeps a streaming publisher from waking the loop for each message. A woken loop tends to take the
 * publisher's core, send one small datagram and park again, at a tenth of the possible rate. So
 * once messages come back to back, the loop pauses briefly between turns and finds a batch.
 * Likewise a loop that is flooded with datagrams lets them gather, since waking it for each costs
 * the sender more than sending does. And of calls that application threads make back to back, only
 * some take a turn, so that their frames share datagrams.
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

  private static final long CALLERS_TURN_NANOS = 200_000;

  private int callStreak;
  private long lastCallNanos;
  private long callersTurnNanos;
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

  /** Notes a call, and says whether a later one, or else the loop, may take its turn for it. */
  boolean mayPostponeTurn(boolean streaming, long nowNanos) {
    boolean inStreak = streaming && nowNanos - lastCallNanos <= STREAK_GAP_NANOS;
    callStreak = inStreak ? Math.min(callStreak + 1, STREAK_MESSAGES) : 0;
    lastCallNanos = nowNanos;
    return callStreak == STREAK_MESSAGES && nowNanos - callersTurnNanos < CALLERS_TURN_NANOS;
  }

  /** The time that a turn takes is no pause of the caller's, and must not end its streak. */
  void onCallersTurnEnded(long nowNanos) {
    lastCallNanos = nowNanos;
    callersTurnNanos = nowNanos;
  }

  void endCallStreak() {
    callStreak = 0;
  }

  boolean areCallsStreaming(long nowNanos) {
    return callStreak == STREAK_MESSAGES && nowNanos - lastCallNanos < CALLERS_TURN_NANOS;
  }

  /** Ends a turn of the loop's own thread, and returns how long to pause, or 0. */
  long endTurn() {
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
    return pause ? PAUSE_NANOS : 0;
  }

  private long pauseIfFlooded() {
    int datagrams = turnDatagrams;
    turnDatagrams = 0;
    if (datagrams == 0) {
      return 0;
    }
    long now = System.nanoTime();
    if (now - floodPeriodStart > FLOOD_PERIOD_NANOS) {
      flooded = floodDatagrams >= FLOOD_DATAGRAMS * (now - floodPeriodStart) / FLOOD_PERIOD_NANOS;
      floodPeriodStart = now;
      floodDatagrams = 0;
    }
    floodDatagrams += datagrams;
    return flooded && datagrams < FULL_TURN_DATAGRAMS ? FLOOD_PAUSE_NANOS : 0;
  }
}
