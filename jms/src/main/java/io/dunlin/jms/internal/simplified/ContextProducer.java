package io.dunlin.jms.internal.simplified;

import io.dunlin.jms.internal.Failures;
import io.dunlin.jms.internal.message.DunlinBytesMessage;
import io.dunlin.jms.internal.message.DunlinMapMessage;
import io.dunlin.jms.internal.message.DunlinObjectMessage;
import io.dunlin.jms.internal.message.DunlinTextMessage;
import jakarta.jms.BytesMessage;
import jakarta.jms.CompletionListener;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.ObjectMessage;
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Wraps a classic producer with no destination, which holds nothing that needs closing. */
final class ContextProducer extends ProducerTemplate {
  private final MessageProducer producer;
  private @Nullable CompletionListener completionListener;

  ContextProducer(MessageProducer producer) {
    this.producer = producer;
  }

  @Override
  public JMSProducer send(Destination destination, @Nullable Message message) {
    try {
      if (message == null) {
        throw Failures.noMessage();
      }
      applyTo(message);
      if (completionListener == null) {
        producer.send(destination, message);
      } else {
        producer.send(destination, message, completionListener);
      }
      return this;
    } catch (JMSException e) {
      throw Unchecked.of(e);
    }
  }

  @Override
  public JMSProducer send(Destination destination, @Nullable String body) {
    return send(destination, new DunlinTextMessage(body));
  }

  @Override
  public JMSProducer send(Destination destination, @Nullable Map<String, Object> body) {
    MapMessage message = new DunlinMapMessage();
    if (body != null) {
      body.forEach((name, value) -> Unchecked.run(() -> message.setObject(name, value)));
    }
    return send(destination, message);
  }

  @Override
  public JMSProducer send(Destination destination, byte @Nullable [] body) {
    BytesMessage message = new DunlinBytesMessage();
    if (body != null) {
      Unchecked.run(() -> message.writeBytes(body));
    }
    return send(destination, message);
  }

  @Override
  public JMSProducer send(Destination destination, @Nullable Serializable body) {
    ObjectMessage message = new DunlinObjectMessage();
    Unchecked.run(() -> message.setObject(body));
    return send(destination, message);
  }

  @Override
  public JMSProducer setAsync(@Nullable CompletionListener listener) {
    completionListener = listener;
    return this;
  }

  @Override
  public @Nullable CompletionListener getAsync() {
    return completionListener;
  }

  @Override
  public JMSProducer setDeliveryMode(int mode) {
    Unchecked.run(() -> producer.setDeliveryMode(mode));
    return this;
  }

  @Override
  public int getDeliveryMode() {
    return Unchecked.get(() -> producer.getDeliveryMode());
  }

  @Override
  public JMSProducer setPriority(int priority) {
    Unchecked.run(() -> producer.setPriority(priority));
    return this;
  }

  @Override
  public int getPriority() {
    return Unchecked.get(() -> producer.getPriority());
  }

  @Override
  public JMSProducer setTimeToLive(long millis) {
    Unchecked.run(() -> producer.setTimeToLive(millis));
    return this;
  }

  @Override
  public long getTimeToLive() {
    return Unchecked.get(() -> producer.getTimeToLive());
  }

  @Override
  public JMSProducer setDeliveryDelay(long millis) {
    Unchecked.run(() -> producer.setDeliveryDelay(millis));
    return this;
  }

  @Override
  public long getDeliveryDelay() {
    return Unchecked.get(() -> producer.getDeliveryDelay());
  }

  @Override
  public JMSProducer setDisableMessageID(boolean disabled) {
    Unchecked.run(() -> producer.setDisableMessageID(disabled));
    return this;
  }

  @Override
  public boolean getDisableMessageID() {
    return Unchecked.get(() -> producer.getDisableMessageID());
  }

  @Override
  public JMSProducer setDisableMessageTimestamp(boolean disabled) {
    Unchecked.run(() -> producer.setDisableMessageTimestamp(disabled));
    return this;
  }

  @Override
  public boolean getDisableMessageTimestamp() {
    return Unchecked.get(() -> producer.getDisableMessageTimestamp());
  }
}
