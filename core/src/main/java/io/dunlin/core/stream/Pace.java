package io.dunlin.core.stream;

import static io.dunlin.core.base.Nanos.SECOND;

import java.util.List;

/** Whom a publisher waits for. */
final class Pace {
  /** How far a publisher may run ahead of its fastest remote subscriber, over a short path. */
  static final int LEAD_BYTES = 4 << 20;

  static final int LONGEST_LEAD_BYTES = 2 * LEAD_BYTES;

  /**
   * A byte that is lost holds up those behind it for its trip, its repair's, and then a report's.
   */
  private static final int ROUND_TRIPS_OF_LEAD = 3;

  /** A subscriber that holds things up for this long without moving has stalled. */
  private static final long STALL = 2 * SECOND;

  /** With nobody else to hold up, it gets longer before it loses data: routes take time to mend. */
  private static final long STALL_ALONE = 5 * SECOND;

  private Pace() {}

  /** How long the log may grow before this is asked again. */
  static long limit(List<Cursor> cursors, Stream stream, long now) {
    long head = stream.head();
    long fastest = -1;
    for (Cursor cursor : cursors) {
      boolean stalled = head - cursor.offset() >= LEAD_BYTES && cursor.waitedFor(now) > STALL;
      if (cursor.isRemote() && !stalled) {
        fastest = Math.max(fastest, cursor.offset());
      }
    }
    return fastest < 0 ? head + LEAD_BYTES / 8 : fastest + lead(stream);
  }

  private static long lead(Stream stream) {
    long pathBytes = 0;
    for (Feed feed : stream.feeds()) {
      pathBytes = Math.max(pathBytes, feed.link().pathBytes());
    }
    return Math.min(LONGEST_LEAD_BYTES, LEAD_BYTES + ROUND_TRIPS_OF_LEAD * pathBytes);
  }

  /** How much of the log below {@code target} no advancing subscriber still needs. */
  static long droppable(List<Cursor> cursors, long target, long now) {
    boolean othersWait = false;
    for (Cursor cursor : cursors) {
      othersWait |= cursor.offset() >= target;
    }
    long patience = othersWait ? STALL : STALL_ALONE;
    long droppable = target;
    for (Cursor cursor : cursors) {
      if (cursor.offset() < target && cursor.waitedFor(now) <= patience) {
        droppable = Math.min(droppable, cursor.offset());
      }
    }
    return droppable;
  }
}
