package io.dunlin.core.lock;

/** How a lock is decided. */
public enum Protocol {
  /** One first-come, first-served table, replicated on the voters. */
  COORDINATOR,
  /** A token that passes directly between nodes, under a lease from the voters. */
  TOKEN,
  /** A request that gathers permissions from a fixed roster, with no voters and no clocks. */
  WALK
}
