package io.dunlin.jms.internal.destination;

import io.dunlin.jms.internal.Failures;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import org.jspecify.annotations.Nullable;

/** Turns names into destinations and back. The node checks a name when it is first used. */
public final class Destinations {
  private Destinations() {}

  public static Topic topic(String name) {
    return TemporaryTopics.isTemporary(name)
        ? new DunlinTemporaryTopic(name)
        : new DunlinTopic(name);
  }

  public static Queue queue(String name) {
    return new DunlinQueue(name);
  }

  public static String requireName(@Nullable String name) throws InvalidDestinationException {
    if (name == null || name.isEmpty()) {
      throw new InvalidDestinationException("a destination needs a name, such as fleet/position");
    }
    return name;
  }

  /** The name of a destination to send to or consume from, which may be another provider's. */
  public static String topicName(@Nullable Destination destination) throws JMSException {
    if (destination instanceof Topic topic) {
      return requireName(topic.getTopicName());
    }
    throw destination instanceof Queue ? Failures.noQueues() : invalid(destination);
  }

  public static InvalidDestinationException invalid(@Nullable Destination destination) {
    return new InvalidDestinationException(
        destination + " is not a destination; get one from createTopic or from JNDI");
  }
}
