package io.dunlin.core.post;

import io.dunlin.core.stream.Delivery;
import io.dunlin.core.wire.Dispatcher.Handler;
import io.dunlin.core.wire.WireReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes letters, and hands each to the party that registered its type. */
public final class Sorter {
  private record Slot(Letter.Reader<? extends Letter> reader, Handler<Session, Letter> handler) {}

  private final List<@Nullable Slot> slots = new ArrayList<>(Collections.nCopies(256, null));

  Sorter() {}

  @SuppressWarnings("unchecked") // Each type has one class.
  public <L extends Letter> void on(
      LetterType type, Letter.Reader<L> reader, Handler<Session, L> handler) {
    slots.set(type.code(), new Slot(reader, (Handler<Session, Letter>) handler));
  }

  /** Null for a type that this version does not know. */
  @Nullable Letter decode(Delivery delivery) {
    WireReader in = new WireReader(delivery.bytes(), delivery.offset(), delivery.length());
    Slot slot = slots.get(in.u8());
    return slot == null ? null : slot.reader().read(in, delivery.sentNanos());
  }

  void dispatch(Session from, Letter letter, long now) {
    Slot slot = slots.get(letter.type().code());
    if (slot != null) {
      slot.handler().handle(from, letter, now);
    }
  }
}
