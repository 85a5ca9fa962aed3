package io.dunlin.jms.internal.simplified;

import io.dunlin.jms.internal.message.DunlinMessage;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The headers and properties that a JMSProducer sets on each message. A message holds them. */
abstract class ProducerTemplate implements JMSProducer {
  /** Made on first use, since programs create a producer for every send. */
  private @Nullable DunlinMessage template;

  final void applyTo(Message message) throws JMSException {
    if (template != null) {
      for (Map.Entry<String, @Nullable Object> property : template.propertyView().entrySet()) {
        message.setObjectProperty(property.getKey(), property.getValue());
      }
      template.copyHeadersTo(message);
    }
  }

  private DunlinMessage template() {
    if (template == null) {
      template = new DunlinMessage();
    }
    return template;
  }

  @Override
  public final Set<String> getPropertyNames() {
    return template().propertyView().keySet();
  }

  @Override
  public final boolean propertyExists(String name) {
    return template().propertyExists(name);
  }

  @Override
  public final JMSProducer clearProperties() {
    Unchecked.run(() -> template().clearProperties());
    return this;
  }

  @Override
  public final JMSProducer setProperty(String name, boolean value) {
    Unchecked.run(() -> template().setObjectProperty(name, value));
    return this;
  }

  @Override
  public final boolean getBooleanProperty(String name) {
    return Unchecked.get(() -> template().getBooleanProperty(name));
  }

  @Override
  public final JMSProducer setProperty(String name, byte value) {
    Unchecked.run(() -> template().setObjectProperty(name, value));
    return this;
  }

  @Override
  public final byte getByteProperty(String name) {
    return Unchecked.get(() -> template().getByteProperty(name));
  }

  @Override
  public final JMSProducer setProperty(String name, short value) {
    Unchecked.run(() -> template().setObjectProperty(name, value));
    return this;
  }

  @Override
  public final short getShortProperty(String name) {
    return Unchecked.get(() -> template().getShortProperty(name));
  }

  @Override
  public final JMSProducer setProperty(String name, int value) {
    Unchecked.run(() -> template().setObjectProperty(name, value));
    return this;
  }

  @Override
  public final int getIntProperty(String name) {
    return Unchecked.get(() -> template().getIntProperty(name));
  }

  @Override
  public final JMSProducer setProperty(String name, long value) {
    Unchecked.run(() -> template().setObjectProperty(name, value));
    return this;
  }

  @Override
  public final long getLongProperty(String name) {
    return Unchecked.get(() -> template().getLongProperty(name));
  }

  @Override
  public final JMSProducer setProperty(String name, float value) {
    Unchecked.run(() -> template().setObjectProperty(name, value));
    return this;
  }

  @Override
  public final float getFloatProperty(String name) {
    return Unchecked.get(() -> template().getFloatProperty(name));
  }

  @Override
  public final JMSProducer setProperty(String name, double value) {
    Unchecked.run(() -> template().setObjectProperty(name, value));
    return this;
  }

  @Override
  public final double getDoubleProperty(String name) {
    return Unchecked.get(() -> template().getDoubleProperty(name));
  }

  @Override
  public final JMSProducer setProperty(String name, @Nullable String value) {
    Unchecked.run(() -> template().setObjectProperty(name, value));
    return this;
  }

  @Override
  public final @Nullable String getStringProperty(String name) {
    return Unchecked.getOrNull(() -> template().getStringProperty(name));
  }

  @Override
  public final JMSProducer setProperty(String name, @Nullable Object value) {
    Unchecked.run(() -> template().setObjectProperty(name, value));
    return this;
  }

  @Override
  public final @Nullable Object getObjectProperty(String name) {
    return Unchecked.getOrNull(() -> template().getObjectProperty(name));
  }

  @Override
  public final JMSProducer setJMSCorrelationID(@Nullable String value) {
    Unchecked.run(() -> template().setJMSCorrelationID(value));
    return this;
  }

  @Override
  public final @Nullable String getJMSCorrelationID() {
    return template().getJMSCorrelationID();
  }

  @Override
  public final JMSProducer setJMSCorrelationIDAsBytes(byte @Nullable [] value) {
    Unchecked.run(() -> template().setJMSCorrelationIDAsBytes(value));
    return this;
  }

  @Override
  public final byte @Nullable [] getJMSCorrelationIDAsBytes() {
    return template().getJMSCorrelationIDAsBytes();
  }

  @Override
  public final JMSProducer setJMSType(@Nullable String value) {
    Unchecked.run(() -> template().setJMSType(value));
    return this;
  }

  @Override
  public final @Nullable String getJMSType() {
    return template().getJMSType();
  }

  @Override
  public final JMSProducer setJMSReplyTo(@Nullable Destination value) {
    Unchecked.run(() -> template().setJMSReplyTo(value));
    return this;
  }

  @Override
  public final @Nullable Destination getJMSReplyTo() {
    return template().getJMSReplyTo();
  }
}
