package io.dunlin.core.queue;

import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** A counted list, in a letter or a record. */
final class Lists {
  private Lists() {}

  static <T> List<T> read(WireReader in, Function<WireReader, T> item) {
    List<T> items = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      items.add(item.apply(in));
    }
    return items;
  }

  static <T> void write(WireWriter out, Collection<T> items, Consumer<T> item) {
    out.varint(items.size());
    items.forEach(item);
  }
}
