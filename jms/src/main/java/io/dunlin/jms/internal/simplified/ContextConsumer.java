package io.dunlin.jms.internal.simplified;

import io.dunlin.jms.internal.client.DunlinConsumer;
import jakarta.jms.JMSConsumer;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import org.jspecify.annotations.Nullable;

final class ContextConsumer implements JMSConsumer {
  private final DunlinConsumer consumer;

  ContextConsumer(DunlinConsumer consumer) {
    this.consumer = consumer;
  }

  @Override
  public @Nullable String getMessageSelector() {
    return Unchecked.getOrNull(() -> consumer.getMessageSelector());
  }

  @Override
  public @Nullable MessageListener getMessageListener() {
    return Unchecked.getOrNull(() -> consumer.getMessageListener());
  }

  @Override
  public void setMessageListener(@Nullable MessageListener listener) {
    Unchecked.run(() -> consumer.setMessageListener(listener));
  }

  @Override
  public @Nullable Message receive() {
    return Unchecked.getOrNull(() -> consumer.receive());
  }

  @Override
  public @Nullable Message receive(long timeoutMillis) {
    return Unchecked.getOrNull(() -> consumer.receive(timeoutMillis));
  }

  @Override
  public @Nullable Message receiveNoWait() {
    return Unchecked.getOrNull(() -> consumer.receiveNoWait());
  }

  @Override
  public <T> @Nullable T receiveBody(Class<T> type, long timeoutMillis) {
    return Unchecked.getOrNull(() -> consumer.receiveBody(type, timeoutMillis));
  }

  @Override
  public <T> @Nullable T receiveBody(Class<T> type) {
    return receiveBody(type, 0);
  }

  @Override
  public <T> @Nullable T receiveBodyNoWait(Class<T> type) {
    return receiveBody(type, DunlinConsumer.NO_WAIT);
  }

  @Override
  public void close() {
    consumer.close();
  }
}
