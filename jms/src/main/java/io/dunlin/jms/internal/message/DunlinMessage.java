package io.dunlin.jms.internal.message;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.message.Envelope.Kind;
import io.dunlin.core.message.EnvelopeWriter;
import io.dunlin.core.wire.WireWriter;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A message with no body, and the base of those that have one. */
public class DunlinMessage extends MessageProperties {
  private @Nullable Acknowledger session;
  private boolean bodyReadOnly;

  Kind kind() {
    return Kind.NONE;
  }

  /** The body as it travels. The buffer has an array, which the caller only reads. */
  ByteBuffer encodedBody() throws JMSException {
    return ByteBuffer.allocate(0);
  }

  /** What {@link #getBody} returns: a copy, or null for no body. */
  @Nullable Object bodyValue() throws JMSException {
    return null;
  }

  /** Whether a body that is not null may be returned as a type. */
  boolean fits(Object body, Class<?> type) {
    return type.isInstance(body);
  }

  /** Adds headers that describe the body. */
  void describeBody(EnvelopeWriter writer) {}

  void eraseBody() {}

  final void markReceived(Envelope envelope, int deliveryCount, Acknowledger session) {
    readHeaders(envelope);
    readProperties(envelope, deliveryCount);
    setJMSRedelivered(deliveryCount > 1);
    this.session = session;
    makeBodyReadOnly();
  }

  final void makeBodyReadOnly() {
    bodyReadOnly = true;
  }

  final void checkWritable() throws MessageNotWriteableException {
    if (bodyReadOnly) {
      throw new MessageNotWriteableException("the body is read-only; call clearBody first");
    }
  }

  /** For the two types that are either being written or being read. */
  final void checkReadable() throws MessageNotReadableException {
    if (!bodyReadOnly) {
      throw new MessageNotReadableException("the body is write-only; call reset first");
    }
  }

  static ByteBuffer written(WireWriter out) {
    return ByteBuffer.wrap(out.array(), 0, out.size());
  }

  static ByteBuffer bodyOf(Envelope envelope) {
    return ByteBuffer.wrap(envelope.array(), envelope.bodyOffset(), envelope.bodyLength());
  }

  @Override
  public final void acknowledge() throws JMSException {
    if (session != null) {
      session.acknowledge();
    }
  }

  @Override
  public final void clearBody() {
    bodyReadOnly = false;
    eraseBody();
  }

  @Override
  public <T> @Nullable T getBody(Class<T> type) throws JMSException {
    Object body = bodyValue();
    if (body != null && !fits(body, type)) {
      throw new MessageFormatException(
          "the body is a " + body.getClass().getTypeName() + ", not a " + type.getTypeName());
    }
    return type.cast(body);
  }

  @Override
  @SuppressWarnings("rawtypes") // As the interface declares it.
  public final boolean isBodyAssignableTo(Class type) throws JMSException {
    try {
      Object body = bodyValue();
      return body == null || fits(body, type);
    } catch (MessageFormatException unreadable) {
      return false;
    }
  }

  @Override
  public final String toString() {
    return kind() + " message " + getJMSMessageID() + " to " + getJMSDestination();
  }
}
