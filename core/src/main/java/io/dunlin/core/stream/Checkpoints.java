package io.dunlin.core.stream;

import io.dunlin.core.wire.Position;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** A sparse index of a log: the places where it can be cut, and from which it can be searched. */
final class Checkpoints {
  private static final int SPACING_BYTES = 16 << 10;
  private static final int MAX_DROPPED = 64;

  private final long spacingMicros;

  /** The first is the log's floor. */
  private final ArrayDeque<Position> retained = new ArrayDeque<>(2);

  /** A thinned history, to tell a subscriber that we never knew of what it has missed. */
  private final List<Position> dropped = new ArrayList<>(0);

  Checkpoints(long spacingMicros) {
    this.spacingMicros = spacingMicros;
    retained.add(Position.START);
  }

  Position floor() {
    return retained.getFirst();
  }

  /** Whether a message sent at this time, or of this size, should start at a checkpoint. */
  boolean isDue(long offset, int payloadBytes, long stampMicros) {
    Position last = retained.getLast();
    return offset > last.offset()
        && (offset + payloadBytes - last.offset() >= SPACING_BYTES
            || stampMicros - last.stampMicros() >= spacingMicros);
  }

  void add(Position position) {
    if (position.offset() > retained.getLast().offset()) {
      retained.add(position);
    }
  }

  /** The offset of the last checkpoint with nothing after this time before it. */
  long lastOffsetBefore(long stampMicros) {
    return lastBefore(retained, stampMicros, floor()).offset();
  }

  /** The offset of the first checkpoint at or after this one, if there is any. */
  long firstOffsetFrom(long offset, long otherwise) {
    for (Position place : retained) {
      if (place.offset() >= offset) {
        return place.offset();
      }
    }
    return otherwise;
  }

  /** The last known place before which every message is older than this time. */
  Position lastBefore(long stampMicros) {
    return lastBefore(retained, stampMicros, lastBefore(dropped, stampMicros, Position.START));
  }

  /** Raises the floor to the last checkpoint at or below an offset. */
  void dropUpTo(long offset) {
    Position floor = retained.removeFirst();
    Position old = floor;
    while (!retained.isEmpty() && retained.getFirst().offset() <= offset) {
      floor = retained.removeFirst();
    }
    retained.addFirst(floor);
    if (!old.equals(floor)) {
      if (dropped.size() == MAX_DROPPED) {
        for (int i = MAX_DROPPED / 2; i > 0; i -= 2) {
          dropped.remove(i);
        }
      }
      dropped.add(old);
    }
  }

  private static Position lastBefore(Iterable<Position> places, long stampMicros, Position found) {
    for (Position place : places) {
      if (place.stampMicros() >= stampMicros) {
        break;
      }
      found = place;
    }
    return found;
  }
}
