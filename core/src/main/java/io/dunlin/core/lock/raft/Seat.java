package io.dunlin.core.lock.raft;

import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import io.microraft.RaftEndpoint;

/**
 * A voter's identity in the log.
 *
 * @param store 0 for a founder; otherwise the id of the store that was added under this name
 */
public record Seat(String name, long store) implements RaftEndpoint {
  public static Seat read(WireReader in) {
    return new Seat(in.string(), in.i64());
  }

  public void write(WireWriter out) {
    out.string(name).i64(store);
  }

  @Override
  public Object getId() {
    return store == 0 ? name : name + "#" + Long.toHexString(store);
  }
}
