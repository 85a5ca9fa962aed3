package io.dunlin.jms.internal.message;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.message.Envelope.Kind;
import io.dunlin.core.message.Values;
import io.dunlin.core.wire.WireWriter;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.StreamMessage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A read moves on only once its conversion has worked, so a failed one can be tried again. */
public final class DunlinStreamMessage extends DunlinMessage implements StreamMessage {
  private static final int BETWEEN_FIELDS = -1;

  private final List<@Nullable Object> fields;
  private int next;

  /** How much of the next field {@link #readBytes} has handed out. */
  private int bytesRead = BETWEEN_FIELDS;

  public DunlinStreamMessage() {
    fields = new ArrayList<>();
  }

  DunlinStreamMessage(Envelope envelope) {
    fields = Values.readList(envelope.bodyReader());
  }

  @Override
  Kind kind() {
    return Kind.STREAM;
  }

  @Override
  ByteBuffer encodedBody() {
    WireWriter out = new WireWriter();
    Values.writeList(out, fields);
    return written(out);
  }

  @Override
  Object bodyValue() throws JMSException {
    throw new MessageFormatException("a StreamMessage has no single body; read its fields in turn");
  }

  @Override
  void eraseBody() {
    fields.clear();
  }

  @Override
  public void reset() {
    makeBodyReadOnly();
    next = 0;
    bytesRead = BETWEEN_FIELDS;
  }

  private @Nullable Object field() throws JMSException {
    checkReadable();
    if (next == fields.size()) {
      throw new MessageEOFException("every field of the stream has been read");
    }
    return fields.get(next);
  }

  private @Nullable Object wholeField() throws JMSException {
    Object field = field();
    if (bytesRead != BETWEEN_FIELDS) {
      throw new MessageFormatException(
          "a byte[] field is partly read; call readBytes until it returns less than it could");
    }
    return field;
  }

  private <T> T passed(T value) {
    next++;
    return value;
  }

  @Override
  public int readBytes(byte[] buffer) throws JMSException {
    byte[] field = Conversions.toBytes(field());
    int count = -1;
    if (field != null && bytesRead < field.length) {
      int from = Math.max(0, bytesRead);
      count = Math.min(buffer.length, field.length - from);
      System.arraycopy(field, from, buffer, 0, count);
      bytesRead = from + count;
    }
    if (count < buffer.length) {
      bytesRead = BETWEEN_FIELDS;
      next++;
    }
    return count;
  }

  @Override
  public @Nullable Object readObject() throws JMSException {
    Object value = Conversions.copy(wholeField());
    next++;
    return value;
  }

  @Override
  public @Nullable String readString() throws JMSException {
    String value = Conversions.toText(wholeField());
    next++;
    return value;
  }

  @Override
  public void writeObject(@Nullable Object value) throws JMSException {
    checkWritable();
    fields.add(Conversions.checkEntry(value));
  }

  @Override
  public void writeString(@Nullable String value) throws JMSException {
    writeObject(value);
  }

  @Override
  public void writeBytes(byte @Nullable [] value) throws JMSException {
    writeObject(value);
  }

  @Override
  public void writeBytes(byte[] value, int offset, int length) throws JMSException {
    checkWritable();
    fields.add(Conversions.slice(value, offset, length));
  }

  @Override
  public boolean readBoolean() throws JMSException {
    return passed(Conversions.toBoolean(wholeField()));
  }

  @Override
  public void writeBoolean(boolean value) throws JMSException {
    writeObject(value);
  }

  @Override
  public byte readByte() throws JMSException {
    return passed(Conversions.toByte(wholeField()));
  }

  @Override
  public void writeByte(byte value) throws JMSException {
    writeObject(value);
  }

  @Override
  public short readShort() throws JMSException {
    return passed(Conversions.toShort(wholeField()));
  }

  @Override
  public void writeShort(short value) throws JMSException {
    writeObject(value);
  }

  @Override
  public int readInt() throws JMSException {
    return passed(Conversions.toInt(wholeField()));
  }

  @Override
  public void writeInt(int value) throws JMSException {
    writeObject(value);
  }

  @Override
  public long readLong() throws JMSException {
    return passed(Conversions.toLong(wholeField()));
  }

  @Override
  public void writeLong(long value) throws JMSException {
    writeObject(value);
  }

  @Override
  public float readFloat() throws JMSException {
    return passed(Conversions.toFloat(wholeField()));
  }

  @Override
  public void writeFloat(float value) throws JMSException {
    writeObject(value);
  }

  @Override
  public double readDouble() throws JMSException {
    return passed(Conversions.toDouble(wholeField()));
  }

  @Override
  public void writeDouble(double value) throws JMSException {
    writeObject(value);
  }

  @Override
  public char readChar() throws JMSException {
    return passed(Conversions.toChar(wholeField()));
  }

  @Override
  public void writeChar(char value) throws JMSException {
    writeObject(value);
  }
}
