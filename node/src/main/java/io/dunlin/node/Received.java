package io.dunlin.node;

import io.dunlin.core.queue.Lease;

/**
 * A message that is leased to the application, which must settle it once: by a method here, or by
 * {@link Queues#commit}. Nobody else gets it until then, unless this node closes or loses its link
 * to the owner. Settling it again does nothing, and committing it again is a {@link
 * UsageException}.
 */
public final class Received extends Stored {
  /** The node's side of the methods below. */
  interface Settler {
    void acknowledge(Received message);

    void acknowledgeAndWait(Received message);

    void fail(Received message);

    void putBack(Received message);
  }

  private final Lease lease;
  private final int deliveryCount;
  private final Settler settler;

  /** Guarded by the node's lock. */
  boolean settled;

  Received(Lease lease, long clockOriginNanos, Settler settler) {
    super(lease.message(), clockOriginNanos);
    this.lease = lease;
    this.settler = settler;
    deliveryCount = lease.deliveryCount();
  }

  /** How often it may have reached an application, counting this time. */
  public int deliveryCount() {
    return deliveryCount;
  }

  /**
   * Acknowledges without waiting. A crash just after it may bring the message again, flagged.
   *
   * @throws DunlinException if the node has stopped
   */
  public void acknowledge() {
    settler.acknowledge(this);
  }

  /**
   * Acknowledges, and returns once the owner has that on its disk.
   *
   * @throws RequestException if that is {@code REFUSED} or {@code UNKNOWN}
   */
  public void acknowledgeAndWait() {
    settler.acknowledgeAndWait(this);
  }

  /**
   * Has it delivered again, flagged. The tenth failure moves it to its dead-letter queue. Does
   * nothing once the node has stopped.
   */
  public void fail() {
    settler.fail(this);
  }

  /** Has it come again first, as if never delivered. Does nothing once the node has stopped. */
  public void putBack() {
    settler.putBack(this);
  }

  Lease lease() {
    return lease;
  }

  boolean isOf(Settler node) {
    return settler.equals(node);
  }
}
