package io.dunlin.core.lock.walk;

import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * The nodes that a walk has visited, least recent first. Each is a salted 16-bit hash, so relays
 * need no place in the roster. A clash can only misdirect the walk, until a new trail is begun.
 */
final class Trail {
  private final int salt;
  private final List<Integer> visited = new ArrayList<>();

  Trail(int salt) {
    this.salt = salt & 0xff;
  }

  static Trail read(WireReader in) {
    Trail trail = new Trail(in.u8());
    for (int i = in.count(); i > 0; i--) {
      trail.visited.add(in.u16());
    }
    return trail;
  }

  /** Leaves out the least recent nodes if it must, which then count as never visited. */
  void write(WireWriter out, int roomBytes) {
    int kept = Math.min(size(), (roomBytes - 3) / 2);
    out.u8(salt).varint(kept);
    visited.subList(size() - kept, size()).forEach(out::u16);
  }

  int size() {
    return visited.size();
  }

  void visit(NodeId node) {
    Integer hash = hash(node);
    visited.remove(hash);
    visited.add(hash);
  }

  /** The first of those never visited, or else the one visited longest ago. */
  NodeId leastRecent(List<NodeId> candidates) {
    NodeId best = candidates.get(0);
    int bestPlace = Integer.MAX_VALUE;
    for (NodeId candidate : candidates) {
      int place = visited.indexOf(hash(candidate));
      if (place < bestPlace) {
        best = candidate;
        bestPlace = place;
      }
    }
    return best;
  }

  private int hash(NodeId node) {
    return (int) ((node.bits() * (0x9e3779b97f4a7c15L * (2 * salt + 1))) >>> 48);
  }
}
