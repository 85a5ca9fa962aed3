package io.dunlin.jms.internal.client;

import io.dunlin.jms.internal.Failures;
import io.dunlin.node.DunlinException;
import io.dunlin.node.Node;
import io.dunlin.node.Received;
import jakarta.jms.ResourceAllocationException;
import java.util.ArrayList;
import java.util.List;

/** What a session has delivered and could still have to deliver again. Not thread-safe. */
final class Unacknowledged {
  private final Node node;
  private final long limitBytes;
  private final List<Incoming> messages = new ArrayList<>();
  private long bytes;

  /** A message has been turned away, and none should be fetched until there is room. */
  private boolean refusing;

  /** Owners may have yet to hear of some acknowledgement. */
  private boolean unconfirmed;

  Unacknowledged(Node node, long limitBytes) {
    this.node = node;
    this.limitBytes = limitBytes;
  }

  static List<Received> leasesOf(List<Incoming> messages) {
    List<Received> leases = new ArrayList<>(messages.size());
    for (Incoming message : messages) {
      if (message.lease != null) {
        leases.add(message.lease);
      }
    }
    return leases;
  }

  void checkNotRefusing() throws ResourceAllocationException {
    if (refusing) {
      throw Failures.overSessionLimit("unacknowledged messages", limitBytes);
    }
  }

  /** Holds a message, or puts it back and refuses it if too many are held. */
  void add(Incoming message) throws ResourceAllocationException {
    if (bytes > limitBytes) {
      message.feed.putBack(message);
      message.feed.pause();
      refusing = true;
      checkNotRefusing();
    }
    messages.add(message);
    bytes += message.weightBytes;
  }

  void remove(Incoming message) {
    int index = messages.lastIndexOf(message);
    if (index >= 0) {
      bytes -= messages.remove(index).weightBytes;
    }
  }

  /** Hands over everything, in the order of delivery, to be settled or restored. */
  List<Incoming> drain() {
    List<Incoming> drained = List.copyOf(messages);
    clear();
    return drained;
  }

  void restore(List<Incoming> drained) {
    messages.addAll(0, drained);
    drained.forEach(message -> bytes += message.weightBytes);
  }

  /** Does not wait for owners. Throws {@link DunlinException} if the node has stopped. */
  void acknowledge() {
    try {
      for (int i = 0; i < messages.size(); i++) {
        Received lease = messages.get(i).lease;
        if (lease != null) {
          acknowledge(lease);
        }
      }
    } finally {
      clear();
    }
  }

  void acknowledge(Received lease) {
    unconfirmed = true;
    lease.acknowledge();
  }

  /** Whether anything was acknowledged to an owner since the last call. */
  boolean takeUnconfirmed() {
    boolean was = unconfirmed;
    unconfirmed = false;
    return was;
  }

  /** Has these delivered again, first and in this order. A lease already settled is passed over. */
  void redeliver(List<Incoming> drained) {
    for (int i = drained.size() - 1; i >= 0; i--) {
      Incoming message = drained.get(i);
      if (message.lease == null) {
        message.feed.putBack(message);
      }
    }
    List<Received> leases = leasesOf(drained);
    if (!leases.isEmpty()) {
      node.queues().fail(leases);
    }
  }

  private void clear() {
    messages.clear();
    bytes = 0;
    refusing = false;
  }
}
