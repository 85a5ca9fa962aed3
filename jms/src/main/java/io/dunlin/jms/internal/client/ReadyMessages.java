package io.dunlin.jms.internal.client;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Messages that may be delivered: those put back first, then by priority, then by arrival. */
final class ReadyMessages {
  private static final int PUT_BACK = SendOptions.MAX_PRIORITY + 1;

  private final List<Deque<Incoming>> ranks = new ArrayList<>();

  /** A bit for each rank that holds any. */
  private int occupied;

  private long bytes;

  ReadyMessages() {
    for (int rank = 0; rank <= PUT_BACK; rank++) {
      ranks.add(new ArrayDeque<>(0));
    }
  }

  void add(Incoming message) {
    enter(message.priority, message).addLast(message);
  }

  void putBack(Incoming message) {
    enter(PUT_BACK, message).addFirst(message);
  }

  @Nullable Incoming poll() {
    if (occupied == 0) {
      return null;
    }
    int rank = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(occupied);
    Deque<Incoming> queue = ranks.get(rank);
    Incoming message = queue.removeFirst();
    if (queue.isEmpty()) {
      occupied &= ~(1 << rank);
    }
    bytes -= message.weightBytes;
    return message;
  }

  long bytes() {
    return bytes;
  }

  void clear() {
    ranks.forEach(Deque::clear);
    occupied = 0;
    bytes = 0;
  }

  private Deque<Incoming> enter(int rank, Incoming message) {
    occupied |= 1 << rank;
    bytes += message.weightBytes;
    return ranks.get(rank);
  }
}
