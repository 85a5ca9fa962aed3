package io.dunlin.jms.internal.client;

import io.dunlin.jms.internal.Failures;
import jakarta.jms.ResourceAllocationException;
import java.util.ArrayDeque;
import java.util.Deque;

/** What a session has delivered and could still have to deliver again. Not thread-safe. */
final class Unacknowledged {
  private final boolean automatic;
  private final long limitBytes;
  private final Deque<Incoming> messages = new ArrayDeque<>();
  private long bytes;

  Unacknowledged(boolean automatic, long limitBytes) {
    this.automatic = automatic;
    this.limitBytes = limitBytes;
  }

  boolean isAutomatic() {
    return automatic;
  }

  /** Holds a message, or puts it back and refuses it if too many are held. */
  void add(Incoming message) throws ResourceAllocationException {
    if (bytes > limitBytes) {
      message.feed.putBack(message);
      throw Failures.overSessionLimit("unacknowledged messages", limitBytes);
    }
    messages.add(message);
    bytes += message.weightBytes;
  }

  void onListenerReturned() {
    if (automatic) {
      acknowledge();
    }
  }

  void acknowledge() {
    messages.clear();
    bytes = 0;
  }

  void recover() {
    messages.descendingIterator().forEachRemaining(message -> message.feed.putBack(message));
    acknowledge();
  }
}
