package io.dunlin.core.lock;

/** One way to decide who holds. It answers through the ticket. */
public interface LockProtocol {
  void open(Ticket ticket, long nowNanos);

  /**
   * Called once for each opened ticket, after it has ended for any reason, and never from within
   * one of the protocol's own calls to the ticket.
   */
  void close(Ticket ticket, long nowNanos);

  /** Every ticket that will be closed has been, and this node is about to leave. */
  default void windUp(long nowNanos) {}

  /** Whether nothing is left to tell other nodes. */
  boolean isSettled();
}
