package io.dunlin.core.queue;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.message.Selector;
import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import org.jspecify.annotations.Nullable;

/**
 * A message as it is stored and passed between nodes. Its envelope is a slice that nobody changes.
 *
 * @param topic what it was published on; empty if it was sent to a queue
 */
@SuppressWarnings("ArrayRecordComponent") // A view, to spare a copy; never compared.
record Content(Terms terms, String topic, byte[] bytes, int offset, int length) {
  static Content read(WireReader in, long writtenNanos) {
    Terms terms = Terms.read(in, writtenNanos);
    String topic = in.string();
    int length = in.count();
    return new Content(terms, topic, in.array(), in.skip(length), length);
  }

  void write(WireWriter out, long now) {
    terms.write(out, now);
    out.string(topic).varint(length).raw(bytes, offset, length);
  }

  /** Null if its sender did not send an envelope. */
  @Nullable Envelope envelope() {
    try {
      return Envelope.decode(bytes, offset, length);
    } catch (MalformedException e) {
      return null;
    }
  }

  boolean isSelectedBy(@Nullable Selector selector) {
    if (selector == null) {
      return true;
    }
    Envelope envelope = envelope();
    return envelope != null && selector.matches(envelope, terms.priority());
  }

  StoredMessage toMessage(String queue, String ownerName) {
    return new StoredMessage(
        topic.isEmpty() ? queue : topic,
        !topic.isEmpty(),
        terms.priority(),
        ownerName,
        terms.sentNanos(),
        terms.ttlMillis(),
        bytes,
        offset,
        length);
  }

  /** Null for a blank one, which needs no look at the message. */
  static @Nullable Selector selector(String text) {
    return text.isBlank() ? null : Selector.parse(text);
  }

  /** Parses a selector that another node should have checked. */
  static @Nullable Selector foreignSelector(String text) {
    try {
      return selector(text);
    } catch (IllegalArgumentException e) {
      throw new MalformedException("bad selector");
    }
  }
}
