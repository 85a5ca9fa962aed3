package io.dunlin.core.lock.voter;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.stream.Adverts;
import io.dunlin.core.wire.NodeId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The other voters and would-be voters, by the latest greeting of each running process. */
final class Peers {
  private static final int MAX_PEERS = 64;

  /** A greeting may come before its sender's advert does. */
  private static final long PRESENT_FOR = 3 * SECOND;

  record Peer(NodeId node, Greeting greeting, long heardAt) {}

  private final Adverts adverts;

  /** From the one heard longest ago. */
  private final Map<NodeId, Peer> byNode = new LinkedHashMap<>();

  Peers(Adverts adverts) {
    this.adverts = adverts;
  }

  /** Notes a greeting, unless another process has started from the same store as late or later. */
  boolean add(NodeId node, Greeting greeting, long now) {
    for (Peer other : List.copyOf(byNode.values())) {
      if (other.greeting().store() == greeting.store() && !other.node().equals(node)) {
        if (other.greeting().start() >= greeting.start()) {
          return false;
        }
        byNode.remove(other.node());
      }
    }
    Peer before = byNode.remove(node);
    // A seat is never given up, so a greeting without one has been overtaken.
    boolean overtaken =
        before != null && before.greeting().seat() != null && greeting.seat() == null;
    byNode.put(node, before != null && overtaken ? before : new Peer(node, greeting, now));
    if (byNode.size() > MAX_PEERS) {
      byNode.remove(byNode.keySet().iterator().next());
    }
    return true;
  }

  Collection<Peer> all() {
    return byNode.values();
  }

  @Nullable Greeting greeting(NodeId node) {
    Peer peer = byNode.get(node);
    return peer == null ? null : peer.greeting();
  }

  List<Peer> present(long now) {
    return byNode.values().stream()
        .filter(peer -> adverts.isReachable(peer.node()) || now - peer.heardAt() < PRESENT_FOR)
        .toList();
  }
}
