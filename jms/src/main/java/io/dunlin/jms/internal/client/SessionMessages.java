package io.dunlin.jms.internal.client;

import io.dunlin.jms.internal.message.DunlinBytesMessage;
import io.dunlin.jms.internal.message.DunlinMapMessage;
import io.dunlin.jms.internal.message.DunlinMessage;
import io.dunlin.jms.internal.message.DunlinObjectMessage;
import io.dunlin.jms.internal.message.DunlinStreamMessage;
import io.dunlin.jms.internal.message.DunlinTextMessage;
import jakarta.jms.BytesMessage;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The part of a session that makes messages. */
abstract class SessionMessages implements Session {
  abstract void checkOpen() throws IllegalStateException;

  @Override
  public final Message createMessage() throws JMSException {
    checkOpen();
    return new DunlinMessage();
  }

  @Override
  public final TextMessage createTextMessage() throws JMSException {
    checkOpen();
    return new DunlinTextMessage(null);
  }

  @Override
  public final TextMessage createTextMessage(@Nullable String text) throws JMSException {
    checkOpen();
    return new DunlinTextMessage(text);
  }

  @Override
  public final BytesMessage createBytesMessage() throws JMSException {
    checkOpen();
    return new DunlinBytesMessage();
  }

  @Override
  public final MapMessage createMapMessage() throws JMSException {
    checkOpen();
    return new DunlinMapMessage();
  }

  @Override
  public final StreamMessage createStreamMessage() throws JMSException {
    checkOpen();
    return new DunlinStreamMessage();
  }

  @Override
  public final ObjectMessage createObjectMessage() throws JMSException {
    checkOpen();
    return new DunlinObjectMessage();
  }

  @Override
  public final ObjectMessage createObjectMessage(@Nullable Serializable object)
      throws JMSException {
    ObjectMessage message = createObjectMessage();
    message.setObject(object);
    return message;
  }
}
