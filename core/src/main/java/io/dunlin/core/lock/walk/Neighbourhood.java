package io.dunlin.core.lock.walk;

import io.dunlin.core.wire.NodeId;

/** All that the walk needs of the network. */
interface Neighbourhood {
  NodeId self();

  /** Sends a walker to its least recently visited neighbour, and says whether there was any. */
  boolean forward(Walker walker, long nowNanos);

  /** A guess at the time of one hop, for use until a lap has been timed. */
  long hopNanos();
}
