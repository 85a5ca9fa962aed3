package io.dunlin.jms.internal.message;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.message.Envelope.Kind;
import io.dunlin.core.message.Values;
import io.dunlin.core.wire.WireWriter;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public final class DunlinMapMessage extends DunlinMessage implements MapMessage {
  private final Map<String, @Nullable Object> entries;

  public DunlinMapMessage() {
    entries = new LinkedHashMap<>();
  }

  DunlinMapMessage(Envelope envelope) {
    entries = Values.readMap(envelope.bodyReader());
  }

  @Override
  Kind kind() {
    return Kind.MAP;
  }

  @Override
  ByteBuffer encodedBody() {
    WireWriter out = new WireWriter();
    Values.writeMap(out, entries);
    return written(out);
  }

  @Override
  @Nullable Object bodyValue() {
    Map<String, @Nullable Object> copy = new LinkedHashMap<>();
    entries.forEach((name, value) -> copy.put(name, Conversions.copy(value)));
    return copy.isEmpty() ? null : copy;
  }

  @Override
  boolean fits(Object body, Class<?> type) {
    return type.isAssignableFrom(Map.class);
  }

  @Override
  void eraseBody() {
    entries.clear();
  }

  @Override
  public Enumeration<String> getMapNames() {
    return Collections.enumeration(List.copyOf(entries.keySet()));
  }

  @Override
  public boolean itemExists(String name) {
    return entries.containsKey(name);
  }

  @Override
  public @Nullable Object getObject(String name) {
    return Conversions.copy(entries.get(name));
  }

  @Override
  public void setObject(@Nullable String name, @Nullable Object value) throws JMSException {
    if (name == null || name.isEmpty()) {
      throw new IllegalArgumentException("an entry of a map needs a name");
    }
    checkWritable();
    entries.put(name, Conversions.checkEntry(value));
  }

  @Override
  public byte @Nullable [] getBytes(String name) throws JMSException {
    return Conversions.toBytes(getObject(name));
  }

  @Override
  public void setBytes(String name, byte @Nullable [] value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public void setBytes(String name, byte[] value, int offset, int length) throws JMSException {
    setObject(name, Conversions.slice(value, offset, length));
  }

  @Override
  public @Nullable String getString(String name) throws JMSException {
    return Conversions.toText(entries.get(name));
  }

  @Override
  public void setString(String name, @Nullable String value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public boolean getBoolean(String name) throws JMSException {
    return Conversions.toBoolean(entries.get(name));
  }

  @Override
  public void setBoolean(String name, boolean value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public byte getByte(String name) throws JMSException {
    return Conversions.toByte(entries.get(name));
  }

  @Override
  public void setByte(String name, byte value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public short getShort(String name) throws JMSException {
    return Conversions.toShort(entries.get(name));
  }

  @Override
  public void setShort(String name, short value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public int getInt(String name) throws JMSException {
    return Conversions.toInt(entries.get(name));
  }

  @Override
  public void setInt(String name, int value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public long getLong(String name) throws JMSException {
    return Conversions.toLong(entries.get(name));
  }

  @Override
  public void setLong(String name, long value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public float getFloat(String name) throws JMSException {
    return Conversions.toFloat(entries.get(name));
  }

  @Override
  public void setFloat(String name, float value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public double getDouble(String name) throws JMSException {
    return Conversions.toDouble(entries.get(name));
  }

  @Override
  public void setDouble(String name, double value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public char getChar(String name) throws JMSException {
    return Conversions.toChar(entries.get(name));
  }

  @Override
  public void setChar(String name, char value) throws JMSException {
    setObject(name, value);
  }
}
