package io.dunlin.jms.internal.destination;

import io.dunlin.jms.internal.Failures;
import io.dunlin.node.Queues;
import io.dunlin.node.UsageException;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import org.jspecify.annotations.Nullable;

/** Turns names into destinations and back. The node checks a name when it is first used. */
public final class Destinations {
  private Destinations() {}

  public static Topic topic(String name) {
    return TemporaryDestinations.isTemporary(name)
        ? new DunlinTemporaryTopic(name)
        : new DunlinTopic(name);
  }

  public static Queue queue(String name) {
    return TemporaryDestinations.isTemporary(name)
        ? new DunlinTemporaryQueue(name)
        : new DunlinQueue(name);
  }

  public static String requireName(@Nullable String name) throws InvalidDestinationException {
    if (name == null || name.isEmpty()) {
      throw new InvalidDestinationException("a destination needs a name, such as fleet/position");
    }
    return name;
  }

  /** The name of a destination to send to or consume from, which may be another provider's. */
  public static String nameOf(@Nullable Destination destination) throws JMSException {
    if (destination instanceof Topic topic) {
      return requireName(topic.getTopicName());
    }
    if (destination instanceof Queue queue) {
      return requireName(queue.getQueueName());
    }
    throw invalid(destination);
  }

  /** For a use that does not reach the node at once, such as a send in a transaction. */
  public static void checkQueueName(String name) throws JMSException {
    try {
      Queues.checkName(name);
    } catch (UsageException e) {
      throw Failures.ofDestination(e);
    }
  }

  /** For the getters of the domain-specific interfaces, which one class implements together. */
  public static <D extends Destination> D as(Class<D> domain, Destination destination)
      throws IllegalStateException {
    if (!domain.isInstance(destination)) {
      throw new IllegalStateException(destination + " is not a " + domain.getSimpleName());
    }
    return domain.cast(destination);
  }

  public static InvalidDestinationException invalid(@Nullable Destination destination) {
    return new InvalidDestinationException(
        destination + " is not a destination; get one from createTopic or from JNDI");
  }
}
