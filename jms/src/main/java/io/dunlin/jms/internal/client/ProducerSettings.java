package io.dunlin.jms.internal.client;

import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;

/** The defaults that a producer gives its messages. */
abstract class ProducerSettings implements MessageProducer {
  int deliveryMode = Message.DEFAULT_DELIVERY_MODE;
  int priority = Message.DEFAULT_PRIORITY;
  long ttlMillis = Message.DEFAULT_TIME_TO_LIVE;
  long delayMillis = Message.DEFAULT_DELIVERY_DELAY;
  boolean withoutId;

  /** A hint that is not taken: JMSExpiration and JMSDeliveryTime travel as offsets from it. */
  private boolean withoutTimestamp;

  abstract void checkOpen() throws IllegalStateException;

  @Override
  public final int getDeliveryMode() throws JMSException {
    checkOpen();
    return deliveryMode;
  }

  @Override
  public final void setDeliveryMode(int deliveryMode) throws JMSException {
    checkOpen();
    this.deliveryMode = SendOptions.checkDeliveryMode(deliveryMode);
  }

  @Override
  public final int getPriority() throws JMSException {
    checkOpen();
    return priority;
  }

  @Override
  public final void setPriority(int priority) throws JMSException {
    checkOpen();
    this.priority = SendOptions.checkPriority(priority);
  }

  @Override
  public final long getTimeToLive() throws JMSException {
    checkOpen();
    return ttlMillis;
  }

  @Override
  public final void setTimeToLive(long ttlMillis) throws JMSException {
    checkOpen();
    this.ttlMillis = ttlMillis;
  }

  @Override
  public final long getDeliveryDelay() throws JMSException {
    checkOpen();
    return delayMillis;
  }

  @Override
  public final void setDeliveryDelay(long delayMillis) throws JMSException {
    checkOpen();
    this.delayMillis = delayMillis;
  }

  @Override
  public final boolean getDisableMessageID() throws JMSException {
    checkOpen();
    return withoutId;
  }

  @Override
  public final void setDisableMessageID(boolean withoutId) throws JMSException {
    checkOpen();
    this.withoutId = withoutId;
  }

  @Override
  public final boolean getDisableMessageTimestamp() throws JMSException {
    checkOpen();
    return withoutTimestamp;
  }

  @Override
  public final void setDisableMessageTimestamp(boolean withoutTimestamp) throws JMSException {
    checkOpen();
    this.withoutTimestamp = withoutTimestamp;
  }
}
