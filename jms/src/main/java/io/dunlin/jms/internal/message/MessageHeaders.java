package io.dunlin.jms.internal.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.message.EnvelopeWriter;
import io.dunlin.core.message.Header;
import io.dunlin.jms.internal.destination.Destinations;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import org.jspecify.annotations.Nullable;

/** The header fields of a message. Its id stays two numbers until somebody asks for the text. */
abstract class MessageHeaders implements Message {
  private boolean hasNumericId;
  private long idSource;
  private long idNumber;
  private @Nullable String id;
  private long timestamp;
  private long expiration;
  private long deliveryTime;
  private int deliveryMode = DEFAULT_DELIVERY_MODE;
  private int priority = DEFAULT_PRIORITY;
  private boolean redelivered;
  private @Nullable Destination destination;
  private @Nullable Destination replyTo;
  private @Nullable String type;

  /** A string or a byte array. */
  private @Nullable Object correlation;

  public final void setId(long source, long number) {
    id = null;
    hasNumericId = true;
    idSource = source;
    idNumber = number;
  }

  /** Sets the three headers that count from the moment of sending. */
  public final void setTimes(long sentMillis, long ttlMillis, long delayMillis) {
    timestamp = sentMillis;
    expiration = ttlMillis == 0 ? 0 : sentMillis + ttlMillis;
    deliveryTime = sentMillis + delayMillis;
  }

  final void readHeaders(Envelope envelope) {
    if (envelope.hasId()) {
      setId(envelope.idSource(), envelope.idNumber());
    }
    deliveryMode = envelope.persistent() ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT;
    if (!envelope.hasHeaders()) {
      setTimes(envelope.timestampMillis(), 0, 0);
      return;
    }
    setTimes(
        envelope.timestampMillis(),
        envelope.millis(Header.TTL_MILLIS),
        envelope.millis(Header.DELAY_MILLIS));
    type = (String) envelope.header(Header.TYPE);
    correlation = envelope.header(Header.CORRELATION_ID);
    if (correlation == null) {
      correlation = envelope.header(Header.CORRELATION_BYTES);
    }
    if (envelope.header(Header.REPLY_TOPIC) instanceof String name) {
      replyTo = Destinations.topic(name);
    } else if (envelope.header(Header.REPLY_QUEUE) instanceof String name) {
      replyTo = Destinations.queue(name);
    }
  }

  final void writeHeaders(EnvelopeWriter writer) throws JMSException {
    if (hasNumericId) {
      writer.id(idSource, idNumber);
    }
    if (deliveryMode == DeliveryMode.PERSISTENT) {
      writer.persistent();
    }
    writer.timestamp(timestamp).header(Header.TYPE, type);
    if (expiration != 0) {
      writer.header(Header.TTL_MILLIS, expiration - timestamp);
    }
    if (deliveryTime != timestamp) {
      writer.header(Header.DELAY_MILLIS, deliveryTime - timestamp);
    }
    writer.header(
        correlation instanceof byte[] ? Header.CORRELATION_BYTES : Header.CORRELATION_ID,
        correlation);
    if (replyTo instanceof Topic topic) {
      writer.header(Header.REPLY_TOPIC, topic.getTopicName());
    } else if (replyTo instanceof Queue queue) {
      writer.header(Header.REPLY_QUEUE, queue.getQueueName());
    } else if (replyTo != null) {
      throw Destinations.invalid(replyTo);
    }
  }

  /** Gives another message those of the application's headers that are set on this one. */
  public final void copyHeadersTo(Message other) throws JMSException {
    if (correlation instanceof byte[] bytes) {
      other.setJMSCorrelationIDAsBytes(bytes);
    } else if (correlation instanceof String text) {
      other.setJMSCorrelationID(text);
    }
    if (type != null) {
      other.setJMSType(type);
    }
    if (replyTo != null) {
      other.setJMSReplyTo(replyTo);
    }
  }

  @Override
  public final @Nullable String getJMSMessageID() {
    if (id == null && hasNumericId) {
      id = Envelope.renderId(idSource, idNumber);
    }
    return id;
  }

  @Override
  public final void setJMSMessageID(@Nullable String id) {
    this.id = id;
    hasNumericId = false;
  }

  @Override
  public final @Nullable String getJMSCorrelationID() {
    return correlation instanceof byte[] bytes ? new String(bytes, UTF_8) : (String) correlation;
  }

  @Override
  public final void setJMSCorrelationID(@Nullable String text) {
    correlation = text;
  }

  @Override
  public final byte @Nullable [] getJMSCorrelationIDAsBytes() {
    return correlation instanceof String text
        ? text.getBytes(UTF_8)
        : (byte[]) Conversions.copy(correlation);
  }

  @Override
  public final void setJMSCorrelationIDAsBytes(byte @Nullable [] bytes) {
    correlation = Conversions.copy(bytes);
  }

  @Override
  public final long getJMSTimestamp() {
    return timestamp;
  }

  @Override
  public final void setJMSTimestamp(long timestamp) {
    this.timestamp = timestamp;
  }

  @Override
  public final long getJMSExpiration() {
    return expiration;
  }

  @Override
  public final void setJMSExpiration(long expiration) {
    this.expiration = expiration;
  }

  @Override
  public final long getJMSDeliveryTime() {
    return deliveryTime;
  }

  @Override
  public final void setJMSDeliveryTime(long deliveryTime) {
    this.deliveryTime = deliveryTime;
  }

  @Override
  public final int getJMSDeliveryMode() {
    return deliveryMode;
  }

  @Override
  public final void setJMSDeliveryMode(int deliveryMode) {
    this.deliveryMode = deliveryMode;
  }

  @Override
  public final int getJMSPriority() {
    return priority;
  }

  @Override
  public final void setJMSPriority(int priority) {
    this.priority = priority;
  }

  @Override
  public final boolean getJMSRedelivered() {
    return redelivered;
  }

  @Override
  public final void setJMSRedelivered(boolean redelivered) {
    this.redelivered = redelivered;
  }

  @Override
  public final @Nullable Destination getJMSDestination() {
    return destination;
  }

  @Override
  public final void setJMSDestination(@Nullable Destination destination) {
    this.destination = destination;
  }

  @Override
  public final @Nullable Destination getJMSReplyTo() {
    return replyTo;
  }

  @Override
  public final void setJMSReplyTo(@Nullable Destination replyTo) {
    this.replyTo = replyTo;
  }

  @Override
  public final @Nullable String getJMSType() {
    return type;
  }

  @Override
  public final void setJMSType(@Nullable String type) {
    this.type = type;
  }
}
