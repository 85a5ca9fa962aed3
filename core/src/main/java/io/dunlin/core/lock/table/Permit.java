package io.dunlin.core.lock.table;

import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;

/** One holder's share of a lock: a {@code Fence} without the lock's name. */
public record Permit(int slot, long token) {
  public static Permit read(WireReader in) {
    return new Permit(in.varint(Integer.MAX_VALUE), in.varint());
  }

  public void write(WireWriter out) {
    out.varint(slot).varint(token);
  }
}
