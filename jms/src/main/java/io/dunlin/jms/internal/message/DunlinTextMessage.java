package io.dunlin.jms.internal.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.message.Envelope.Kind;
import io.dunlin.core.message.EnvelopeWriter;
import io.dunlin.core.message.Header;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Received text is decoded when first read. */
public final class DunlinTextMessage extends DunlinMessage implements TextMessage {
  private @Nullable String text;
  private @Nullable Envelope received;

  public DunlinTextMessage(@Nullable String text) {
    this.text = text;
  }

  static DunlinTextMessage from(Envelope envelope) {
    DunlinTextMessage message = new DunlinTextMessage(null);
    if (!(envelope.header(Header.NULL_TEXT) instanceof Boolean isNull && isNull)) {
      message.received = envelope;
    }
    return message;
  }

  @Override
  public void setText(@Nullable String text) throws JMSException {
    checkWritable();
    this.text = text;
  }

  @Override
  public @Nullable String getText() {
    if (text == null && received != null) {
      text = received.text();
    }
    return text;
  }

  @Override
  Kind kind() {
    return Kind.TEXT;
  }

  @Override
  void describeBody(EnvelopeWriter writer) {
    if (text == null && received == null) {
      writer.header(Header.NULL_TEXT, true);
    }
  }

  @Override
  ByteBuffer encodedBody() {
    return received != null
        ? bodyOf(received)
        : ByteBuffer.wrap(text == null ? new byte[0] : text.getBytes(UTF_8));
  }

  @Override
  @Nullable Object bodyValue() {
    return getText();
  }

  @Override
  void eraseBody() {
    text = null;
    received = null;
  }
}
