package io.dunlin.node;

import io.dunlin.core.queue.Outcome;

/** A request of {@link Queues} that did not succeed. */
public final class RequestException extends DunlinException {
  private static final long serialVersionUID = 1;

  private final Outcome.Status status;

  RequestException(Outcome outcome) {
    super(outcome.reason());
    status = outcome.status();
  }

  /** Never {@code DONE}. With any but {@code UNKNOWN}, nothing was sent or acknowledged. */
  public Outcome.Status status() {
    return status;
  }
}
