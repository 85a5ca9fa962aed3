package io.dunlin.core.message;

import io.dunlin.core.wire.WireWriter;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes everything of an {@link Envelope} that comes before its body. Call {@link #begin}, any
 * setters in any order, then {@link #writeTo}, and append the body. One writer serves many
 * messages.
 */
public final class EnvelopeWriter {
  private final WireWriter headers = new WireWriter();
  private int headerCount;
  private int flags;
  private long idSource;
  private long idNumber;
  private long timestampMillis;
  private @Nullable Map<String, ? extends @Nullable Object> properties;

  public EnvelopeWriter begin(Envelope.Kind kind) {
    flags = kind.code();
    headers.clear();
    headerCount = 0;
    properties = null;
    return this;
  }

  /** Begins with all that another envelope has before its body, less any unknown headers. */
  public EnvelopeWriter begin(Envelope original) {
    begin(original.kind()).properties(original.properties());
    if (original.persistent()) {
      persistent();
    }
    if (original.hasId()) {
      id(original.idSource(), original.idNumber());
    }
    if (original.timestampMillis() != 0) {
      timestamp(original.timestampMillis());
    }
    for (Header header : Header.values()) {
      header(header, original.header(header));
    }
    return this;
  }

  public EnvelopeWriter persistent() {
    flags |= Envelope.PERSISTENT;
    return this;
  }

  /** Sets the id: a random number that the sender drew once, and its count of messages. */
  public EnvelopeWriter id(long source, long number) {
    flags |= Envelope.HAS_ID;
    idSource = source;
    idNumber = number;
    return this;
  }

  public EnvelopeWriter timestamp(long epochMillis) {
    flags |= Envelope.HAS_TIMESTAMP;
    timestampMillis = Math.max(0, epochMillis);
    return this;
  }

  /** Adds a header, at most once. A null value adds nothing. */
  public EnvelopeWriter header(Header header, @Nullable Object value) {
    if (value != null) {
      if (!header.type.isInstance(value)) {
        throw new IllegalArgumentException(header + " takes a " + header.type.getSimpleName());
      }
      flags |= Envelope.HAS_HEADERS;
      headerCount++;
      Values.write(headers.u8(header.tag), value);
    }
    return this;
  }

  /** Sets the properties. The map is read by {@link #writeTo}. */
  public EnvelopeWriter properties(Map<String, ? extends @Nullable Object> values) {
    properties = values.isEmpty() ? null : values;
    return this;
  }

  /** Appends to {@code out}, and returns it for the body to follow. */
  public WireWriter writeTo(WireWriter out) {
    out.u8(properties == null ? flags : flags | Envelope.HAS_PROPERTIES);
    if ((flags & Envelope.HAS_ID) != 0) {
      out.i64(idSource).varint(idNumber);
    }
    if ((flags & Envelope.HAS_TIMESTAMP) != 0) {
      out.varint(timestampMillis);
    }
    if (headerCount > 0) {
      out.varint(headerCount).raw(headers.array(), 0, headers.size());
    }
    if (properties != null) {
      Values.writeMap(out, properties);
    }
    return out;
  }
}
