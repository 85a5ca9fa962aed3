package io.dunlin.jms.internal.message;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.message.EnvelopeWriter;
import io.dunlin.core.message.Selector;
import jakarta.jms.JMSException;
import jakarta.jms.MessageNotWriteableException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The properties of a message. Those of a received one are decoded when first used. */
abstract class MessageProperties extends MessageHeaders {
  public static final String DELIVERY_COUNT = "JMSXDeliveryCount";

  private @Nullable Map<String, @Nullable Object> properties;

  /** Set for as long as the properties are those that were received, and so are read-only. */
  private @Nullable Envelope received;

  private int deliveryCount;

  final void readProperties(Envelope envelope, int deliveryCount) {
    received = envelope;
    this.deliveryCount = deliveryCount;
  }

  final void writeProperties(EnvelopeWriter writer) {
    if (received != null) {
      writer.properties(received.properties());
    } else if (properties != null) {
      writer.properties(properties);
    }
  }

  /** A live view of the properties, which cannot change them. */
  public final Map<String, @Nullable Object> propertyView() {
    return Collections.unmodifiableMap(properties());
  }

  private Map<String, @Nullable Object> properties() {
    if (properties == null) {
      if (received == null) {
        properties = new LinkedHashMap<>();
      } else {
        properties = received.properties();
        properties.put(DELIVERY_COUNT, deliveryCount);
      }
    }
    return properties;
  }

  @Override
  public final void clearProperties() {
    received = null;
    if (properties != null) {
      properties.clear();
    }
  }

  @Override
  public final boolean propertyExists(String name) {
    return properties().containsKey(name);
  }

  @Override
  public final Enumeration<String> getPropertyNames() {
    return Collections.enumeration(List.copyOf(properties().keySet()));
  }

  @Override
  public final @Nullable Object getObjectProperty(String name) {
    return Conversions.copy(properties().get(name));
  }

  @Override
  public final void setObjectProperty(@Nullable String name, @Nullable Object value)
      throws JMSException {
    if (name == null || !Selector.isIdentifier(name)) {
      throw new IllegalArgumentException(
          "'"
              + name
              + "' cannot name a property; use letters, digits and _, and start with a letter");
    }
    if (received != null) {
      throw new MessageNotWriteableException(
          "the properties of a received message are read-only; call clearProperties first");
    }
    putProperty(name, value);
  }

  /** Leaves the name unchecked, for a message from a provider that allows more. */
  final void putProperty(String name, @Nullable Object value) throws JMSException {
    properties().put(name, Conversions.checkProperty(value));
  }

  @Override
  public final @Nullable String getStringProperty(String name) throws JMSException {
    return Conversions.toText(getObjectProperty(name));
  }

  @Override
  public final void setStringProperty(String name, @Nullable String value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public final boolean getBooleanProperty(String name) throws JMSException {
    return Conversions.toBoolean(getObjectProperty(name));
  }

  @Override
  public final void setBooleanProperty(String name, boolean value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public final byte getByteProperty(String name) throws JMSException {
    return Conversions.toByte(getObjectProperty(name));
  }

  @Override
  public final void setByteProperty(String name, byte value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public final short getShortProperty(String name) throws JMSException {
    return Conversions.toShort(getObjectProperty(name));
  }

  @Override
  public final void setShortProperty(String name, short value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public final int getIntProperty(String name) throws JMSException {
    return Conversions.toInt(getObjectProperty(name));
  }

  @Override
  public final void setIntProperty(String name, int value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public final long getLongProperty(String name) throws JMSException {
    return Conversions.toLong(getObjectProperty(name));
  }

  @Override
  public final void setLongProperty(String name, long value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public final float getFloatProperty(String name) throws JMSException {
    return Conversions.toFloat(getObjectProperty(name));
  }

  @Override
  public final void setFloatProperty(String name, float value) throws JMSException {
    setObjectProperty(name, value);
  }

  @Override
  public final double getDoubleProperty(String name) throws JMSException {
    return Conversions.toDouble(getObjectProperty(name));
  }

  @Override
  public final void setDoubleProperty(String name, double value) throws JMSException {
    setObjectProperty(name, value);
  }
}
