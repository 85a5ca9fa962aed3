package io.dunlin.jms.internal.message;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.message.Envelope.Kind;
import io.dunlin.core.wire.WireWriter;
import io.dunlin.jms.internal.Failures;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The encoding is that of {@link java.io.DataOutput}. A received body is read in place. */
public final class DunlinBytesMessage extends DunlinMessage implements BytesMessage {
  /** The body while it is written, once there is any. */
  private @Nullable WireWriter out;

  /** The body while it is read, from index 0. It may view an array that other consumers share. */
  private @Nullable ByteBuffer in;

  static DunlinBytesMessage from(Envelope envelope) {
    DunlinBytesMessage message = new DunlinBytesMessage();
    message.in = bodyOf(envelope).slice();
    return message;
  }

  @Override
  Kind kind() {
    return Kind.BYTES;
  }

  @Override
  ByteBuffer encodedBody() {
    if (in != null) {
      return in.duplicate().rewind();
    }
    return out == null ? ByteBuffer.allocate(0) : written(out);
  }

  @Override
  @Nullable Object bodyValue() {
    ByteBuffer body = encodedBody();
    byte[] copy = new byte[body.remaining()];
    body.get(copy);
    return copy.length == 0 ? null : copy;
  }

  @Override
  void eraseBody() {
    in = null;
    out = null;
  }

  @Override
  public <T> @Nullable T getBody(Class<T> type) throws JMSException {
    reset();
    return super.getBody(type);
  }

  @Override
  public void reset() {
    in = encodedBody();
    out = null;
    makeBodyReadOnly();
  }

  private ByteBuffer in(int needed) throws JMSException {
    checkReadable();
    ByteBuffer body = Objects.requireNonNull(in);
    if (body.remaining() < needed) {
      throw new MessageEOFException(
          "this read needs " + needed + " bytes, and the body has " + body.remaining() + " left");
    }
    return body;
  }

  private WireWriter out() throws JMSException {
    checkWritable();
    if (out == null) {
      out = new WireWriter(0);
    }
    return out;
  }

  @Override
  public long getBodyLength() throws JMSException {
    return in(0).limit();
  }

  @Override
  public int readBytes(byte[] buffer) throws JMSException {
    return readBytes(buffer, buffer.length);
  }

  @Override
  public int readBytes(byte[] buffer, int length) throws JMSException {
    ByteBuffer body = in(0);
    Objects.checkFromIndexSize(0, length, buffer.length);
    if (!body.hasRemaining()) {
      return -1;
    }
    int count = Math.min(length, body.remaining());
    body.get(buffer, 0, count);
    return count;
  }

  @Override
  public String readUTF() throws JMSException {
    ByteBuffer body = in(2);
    int at = body.position();
    int length = 2 + Short.toUnsignedInt(body.getShort(at));
    ByteArrayInputStream bytes =
        new ByteArrayInputStream(in(length).array(), body.arrayOffset() + at, length);
    try {
      String text = new DataInputStream(bytes).readUTF();
      body.position(at + length);
      return text;
    } catch (IOException e) {
      throw Failures.caused(new MessageFormatException("these bytes are not from writeUTF"), e);
    }
  }

  @Override
  public void writeUTF(String value) throws JMSException {
    WireWriter body = out();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      new DataOutputStream(bytes).writeUTF(value);
    } catch (IOException e) {
      throw Failures.caused(
          new MessageFormatException("writeUTF takes at most 65535 bytes; use writeBytes"), e);
    }
    body.raw(bytes.toByteArray());
  }

  @Override
  public void writeBytes(byte[] value) throws JMSException {
    out().raw(value);
  }

  @Override
  public void writeBytes(byte[] value, int offset, int length) throws JMSException {
    WireWriter body = out();
    Objects.checkFromIndexSize(offset, length, value.length);
    body.raw(value, offset, length);
  }

  @Override
  public void writeObject(Object value) throws JMSException {
    checkWritable();
    Objects.requireNonNull(value, "a BytesMessage cannot hold null");
    if (value instanceof byte[] bytes) {
      writeBytes(bytes);
    } else if (value instanceof String text) {
      writeUTF(text);
    } else if (value instanceof Boolean truth) {
      writeBoolean(truth);
    } else if (value instanceof Character character) {
      writeChar(character);
    } else if (value instanceof Byte number) {
      writeByte(number);
    } else if (value instanceof Short number) {
      writeShort(number);
    } else if (value instanceof Integer number) {
      writeInt(number);
    } else if (value instanceof Long number) {
      writeLong(number);
    } else if (value instanceof Float number) {
      writeFloat(number);
    } else if (value instanceof Double number) {
      writeDouble(number);
    } else {
      throw new MessageFormatException(
          "cannot write a "
              + value.getClass().getTypeName()
              + "; use a primitive, a String or a byte[]");
    }
  }

  @Override
  public boolean readBoolean() throws JMSException {
    return in(1).get() != 0;
  }

  @Override
  public byte readByte() throws JMSException {
    return in(1).get();
  }

  @Override
  public int readUnsignedByte() throws JMSException {
    return Byte.toUnsignedInt(readByte());
  }

  @Override
  public short readShort() throws JMSException {
    return in(2).getShort();
  }

  @Override
  public int readUnsignedShort() throws JMSException {
    return Short.toUnsignedInt(readShort());
  }

  @Override
  public char readChar() throws JMSException {
    return in(2).getChar();
  }

  @Override
  public int readInt() throws JMSException {
    return in(4).getInt();
  }

  @Override
  public long readLong() throws JMSException {
    return in(8).getLong();
  }

  @Override
  public float readFloat() throws JMSException {
    return in(4).getFloat();
  }

  @Override
  public double readDouble() throws JMSException {
    return in(8).getDouble();
  }

  @Override
  public void writeBoolean(boolean value) throws JMSException {
    out().u8(value ? 1 : 0);
  }

  @Override
  public void writeByte(byte value) throws JMSException {
    out().u8(value);
  }

  @Override
  public void writeShort(short value) throws JMSException {
    out().u16(value);
  }

  @Override
  public void writeChar(char value) throws JMSException {
    out().u16(value);
  }

  @Override
  public void writeInt(int value) throws JMSException {
    out().i32(value);
  }

  @Override
  public void writeLong(long value) throws JMSException {
    out().i64(value);
  }

  @Override
  public void writeFloat(float value) throws JMSException {
    out().i32(Float.floatToIntBits(value));
  }

  @Override
  public void writeDouble(double value) throws JMSException {
    out().i64(Double.doubleToLongBits(value));
  }
}
