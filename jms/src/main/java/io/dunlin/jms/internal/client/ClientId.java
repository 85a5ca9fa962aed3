package io.dunlin.jms.internal.client;

import io.dunlin.core.message.Header;
import io.dunlin.core.queue.Outcome;
import io.dunlin.jms.internal.Failures;
import io.dunlin.node.DunlinException;
import io.dunlin.node.Node;
import io.dunlin.node.UsageException;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import org.jspecify.annotations.Nullable;

/** A connection's client id, which no other connection within reach had when it was set. */
final class ClientId {
  private final Node node;
  private volatile @Nullable String id;
  private volatile @Nullable Long tag;
  private boolean fixed;

  ClientId(Node node) {
    this.node = node;
  }

  @Nullable String get() {
    return id;
  }

  /** What marks this client's topic messages, for durable subscriptions with noLocal. */
  @Nullable Long tag() {
    return tag;
  }

  synchronized void set(@Nullable String wanted) throws JMSException {
    if (fixed) {
      throw new IllegalStateException(
          "set the client id once, before anything else, and only if the factory gives none");
    }
    if (wanted == null || wanted.isEmpty()) {
      throw new InvalidClientIDException("a client id cannot be empty");
    }
    try {
      node.queues().claimClientId(wanted);
    } catch (DunlinException e) {
      throw e instanceof UsageException || Failures.hasStatus(e, Outcome.Status.CONFLICT)
          ? Failures.caused(new InvalidClientIDException(e.getMessage()), e)
          : Failures.of(e);
    }
    id = wanted;
    tag = Header.clientTag(wanted);
    fixed = true;
  }

  /** The connection has been used, so it is too late to name it (section 6.1.2). */
  synchronized void fix() {
    fixed = true;
  }

  synchronized void release() {
    String claimed = id;
    id = null;
    if (claimed != null) {
      node.queues().releaseClientId(claimed);
    }
  }
}
