package io.dunlin.jms.internal.client;

import io.dunlin.core.message.Selector;
import io.dunlin.core.message.SelectorException;
import io.dunlin.core.queue.SubscriptionName;
import io.dunlin.core.queue.SubscriptionSpec;
import io.dunlin.jms.internal.Failures;
import io.dunlin.jms.internal.destination.Destinations;
import io.dunlin.node.DunlinException;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import jakarta.jms.Topic;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a consumer or a browser asks for, checked.
 *
 * @param name the destination's, which for a topic may be a pattern
 * @param subscription null unless it is durable or shared
 */
record Source(
    Destination destination,
    String name,
    @Nullable Selector selector,
    boolean noLocal,
    @Nullable SubscriptionSpec subscription) {

  /** The three kinds of subscription that have a name (section 8.3). */
  enum Named {
    DURABLE,
    SHARED,
    SHARED_DURABLE
  }

  static Source of(Destination destination, @Nullable String selectorText, boolean noLocal)
      throws JMSException {
    String name = Destinations.nameOf(destination);
    try {
      Selector selector =
          selectorText == null || selectorText.isBlank() ? null : Selector.parse(selectorText);
      return new Source(destination, name, selector, noLocal, null);
    } catch (SelectorException e) {
      throw Failures.caused(new InvalidSelectorException(e.getMessage()), e);
    }
  }

  static SubscriptionName subscriptionName(
      @Nullable String clientId, @Nullable String name, boolean durable)
      throws InvalidDestinationException {
    if (name == null || name.isEmpty()) {
      throw new InvalidDestinationException("a subscription needs a name, such as audit");
    }
    return new SubscriptionName(Objects.requireNonNullElse(clientId, ""), name, durable);
  }

  /** The same topic and selector, through a subscription with a name. */
  Source through(Named kind, @Nullable String clientId, @Nullable String subscriptionName)
      throws JMSException {
    if (kind == Named.DURABLE && clientId == null) {
      throw new IllegalStateException(
          "an unshared durable subscription needs a client id; call setClientID first,"
              + " or use createSharedDurableConsumer");
    }
    SubscriptionSpec spec =
        new SubscriptionSpec(
            subscriptionName(clientId, subscriptionName, kind != Named.SHARED),
            name,
            selectorOrBlank(),
            kind != Named.DURABLE,
            noLocal);
    return new Source(destination, name, selector, noLocal, spec);
  }

  @Nullable String selectorOrNull() {
    return selector == null ? null : selector.toString();
  }

  String selectorOrBlank() {
    return Objects.requireNonNullElse(selectorOrNull(), "");
  }

  Feed open(DunlinConnection connection, Signal signal) throws JMSException {
    try {
      if (subscription != null) {
        return new StoredFeed(connection.node.queues().subscribe(subscription), signal);
      }
      return destination instanceof Topic
          ? new TopicFeed(connection, name, selector, noLocal, signal)
          : new StoredFeed(connection.node.queues().receiver(name, selectorOrBlank()), signal);
    } catch (DunlinException e) {
      throw Failures.ofDestination(e);
    }
  }
}
