package io.dunlin.core.message;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a selector can see of one message. Properties are decoded once, and only if it asks. */
final class Fields {
  private final Envelope envelope;
  private final int priority;
  private @Nullable Map<String, @Nullable Object> properties;

  Fields(Envelope envelope, int priority) {
    this.envelope = envelope;
    this.priority = priority;
  }

  /** What an identifier refers to, or null for a header that selectors may not use. */
  static @Nullable Expression named(String name) {
    return switch (name) {
      case "JMSDeliveryMode" -> f -> f.envelope.persistent() ? "PERSISTENT" : "NON_PERSISTENT";
      case "JMSPriority" -> f -> f.priority;
      case "JMSMessageID" -> f -> f.envelope.id();
      case "JMSTimestamp" -> f -> f.envelope.timestampMillis();
      case "JMSCorrelationID" -> f -> f.envelope.header(Header.CORRELATION_ID);
      case "JMSType" -> f -> f.envelope.header(Header.TYPE);
      case "JMSDestination", "JMSReplyTo", "JMSExpiration", "JMSRedelivered", "JMSDeliveryTime" ->
          null;
      default -> f -> f.property(name);
    };
  }

  private @Nullable Object property(String name) {
    if (properties == null) {
      properties = envelope.properties();
    }
    return properties.get(name);
  }
}
