package io.dunlin.core.post;

import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;

/** One message of a session. It is immutable, since a node's letters to itself are not encoded. */
public interface Letter {
  /** Decodes a letter, given the time at which it was written, on this node's clock. */
  interface Reader<L> {
    L read(WireReader in, long writtenNanos);
  }

  LetterType type();

  void write(WireWriter out, long nowNanos);
}
