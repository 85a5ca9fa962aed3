package io.dunlin.fuzz;

import io.dunlin.core.Engine;
import io.dunlin.core.post.Letter;
import io.dunlin.core.post.LetterType;
import io.dunlin.core.post.Session;
import io.dunlin.core.post.Sorter;
import io.dunlin.core.wire.Dispatcher;
import io.dunlin.core.wire.Dispatcher.Handler;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.WireReader;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/**
 * Edits frames and letters just before their decoders, so that the lengths and offsets around them
 * stay right. It works by reflection, so that the product needs no hook for it.
 */
@SuppressWarnings("unchecked")
final class Taps {
  private static final ClassValue<List<Field>> PARTS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return Arrays.stream(type.getDeclaredFields())
              .filter(field -> !Modifier.isStatic(field.getModifiers()))
              .filter(field -> field.getType().getName().startsWith("io.dunlin."))
              .toList();
        }
      };

  private record Tap(Handler<Object, WireReader> handler, FrameType type, Edits edits, NodeId self)
      implements Handler<Object, WireReader> {
    @Override
    public void handle(Object from, WireReader body, long nowNanos) {
      // What a node sends to itself crosses no wire.
      handler.handle(from, self.equals(from) ? body : edits.apply(type.code(), body), nowNanos);
    }
  }

  private Taps() {}

  static void editFrames(Engine engine, Edits edits) {
    for (Dispatcher<Object> dispatcher : find(engine, Dispatcher.class)) {
      List<Handler<Object, WireReader>> handlers = get(dispatcher, "handlers");
      for (FrameType type : FrameType.values()) {
        Handler<Object, WireReader> handler = handlers.get(type.code());
        if (handler != null && !(handler instanceof Tap)) {
          dispatcher.on(type, new Tap(handler, type, edits, engine.id()));
        }
      }
    }
  }

  static void editLetters(Engine engine, Edits edits) {
    Sorter sorter = find(engine, Sorter.class).get(0);
    List<Object> slots = get(sorter, "slots");
    for (LetterType type : LetterType.values()) {
      Object slot = slots.get(type.code());
      Letter.Reader<Letter> reader = get(slot, "reader");
      Handler<Session, Letter> handler = get(slot, "handler");
      sorter.on(type, (in, written) -> reader.read(edits.apply(type.code(), in), written), handler);
    }
  }

  private static <T> List<T> find(Engine engine, Class<T> wanted) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Queue<Object> left = new ArrayDeque<>(List.of(engine)); !left.isEmpty(); ) {
      Object whole = left.remove();
      for (Field field : PARTS.get(whole.getClass())) {
        Object part = get(whole, field.getName());
        if (part != null && seen.add(part)) {
          left.add(part);
        }
      }
    }
    return seen.stream().filter(wanted::isInstance).map(wanted::cast).toList();
  }

  @SuppressWarnings("TypeParameterUnusedInFormals")
  private static <T> T get(Object whole, String name) {
    try {
      Field field = whole.getClass().getDeclaredField(name);
      field.setAccessible(true);
      return (T) field.get(whole);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the field " + name + " has moved", e);
    }
  }
}
