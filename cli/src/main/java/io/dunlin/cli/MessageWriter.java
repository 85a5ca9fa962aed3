package io.dunlin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.message.Values;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes a bytes message as it is, and any other as one line. */
final class MessageWriter {
  private static final int BUFFER_BYTES = 64 << 10;
  private static final byte[] ESCAPED_LINE_FEED = {'\\', 'n'};

  private final OutputStream out;

  MessageWriter(OutputStream out) {
    this.out = new BufferedOutputStream(out, BUFFER_BYTES);
  }

  void write(Envelope message) throws IOException {
    switch (message.kind()) {
      case BYTES -> out.write(message.array(), message.bodyOffset(), message.bodyLength());
      case TEXT -> line(message.array(), message.bodyOffset(), message.bodyLength());
      case NONE -> line("");
      case MAP -> line(json(Values.readMap(message.bodyReader())));
      case STREAM -> line(json(Values.readList(message.bodyReader())));
      // Deserialising would run code that the sender chose.
      case OBJECT -> line("(serialised Java object, " + message.bodyLength() + " bytes)");
    }
  }

  /** For bytes that take their place among the messages. */
  OutputStream stream() {
    return out;
  }

  void flush() throws IOException {
    out.flush();
  }

  void line(String text) throws IOException {
    byte[] utf8 = text.getBytes(UTF_8);
    line(utf8, 0, utf8.length);
  }

  private void line(byte[] utf8, int offset, int length) throws IOException {
    int start = offset;
    int end = offset + length;
    for (int at = offset; at < end; at++) {
      if (utf8[at] == '\n') {
        out.write(utf8, start, at - start);
        out.write(ESCAPED_LINE_FEED);
        start = at + 1;
      }
    }
    out.write(utf8, start, end - start);
    out.write('\n');
  }

  private static String json(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      StringJoiner members = new StringJoiner(",", "{", "}");
      map.forEach((name, member) -> members.add(json(name) + ":" + json(member)));
      return members.toString();
    }
    if (value instanceof Iterable<?> list) {
      StringJoiner items = new StringJoiner(",", "[", "]");
      list.forEach(item -> items.add(json(item)));
      return items.toString();
    }
    if (value == null
        || value instanceof Boolean
        || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
      return String.valueOf(value);
    }
    return quote(
        value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString());
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isISOControl(c)) {
        quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        quoted.append(c == '"' || c == '\\' ? "\\" : "").append(c);
      }
    }
    return quoted.append('"').toString();
  }
}
