package io.dunlin.core.post;

import io.dunlin.core.wire.NodeId;
import java.util.Set;

/** A mechanism that uses sessions. Parties hear of each session in the order that they joined. */
public interface Party {
  /** Letters sent from here come before the other node takes this one for caught up. */
  default void onOpen(Session session, long nowNanos) {}

  /** All that the other node's parties sent on opening has arrived. */
  default void onCaughtUp(Session session, long nowNanos) {}

  /** Any of the latest letters, in either direction, may have been lost. */
  default void onClose(Session session, long nowNanos) {}

  /** Whether it has a use for a session with this node. One that nobody wants lapses. */
  default boolean wants(NodeId node) {
    return false;
  }

  /** Adds the stores that it must hear from, whichever nodes have them now. */
  default void addAwaited(Set<Long> stores) {}
}
