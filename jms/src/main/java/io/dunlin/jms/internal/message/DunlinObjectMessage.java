package io.dunlin.jms.internal.message;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.message.Envelope.Kind;
import jakarta.jms.JMSException;
import jakarta.jms.ObjectMessage;
import java.io.Serializable;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Holds its object serialised, so that it is a snapshot and each read is a copy. */
public final class DunlinObjectMessage extends DunlinMessage implements ObjectMessage {
  private static final byte[] NULL = {};

  private byte[] serialised = NULL;

  /** Null while the bytes are this JVM's own work. */
  private @Nullable AllowList allowList;

  static DunlinObjectMessage from(Envelope envelope, AllowList allowList) {
    DunlinObjectMessage message = new DunlinObjectMessage();
    message.serialised = envelope.body();
    message.allowList = allowList;
    return message;
  }

  @Override
  public void setObject(@Nullable Serializable object) throws JMSException {
    checkWritable();
    serialised = object == null ? NULL : Serialisation.write(object);
    allowList = null;
  }

  @Override
  public @Nullable Serializable getObject() throws JMSException {
    return serialised.length == 0 ? null : Serialisation.read(serialised, allowList);
  }

  @Override
  Kind kind() {
    return Kind.OBJECT;
  }

  @Override
  ByteBuffer encodedBody() {
    return ByteBuffer.wrap(serialised);
  }

  @Override
  @Nullable Object bodyValue() throws JMSException {
    return getObject();
  }

  @Override
  void eraseBody() {
    serialised = NULL;
  }
}
