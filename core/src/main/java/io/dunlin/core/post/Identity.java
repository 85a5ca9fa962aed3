package io.dunlin.core.post;

import io.dunlin.core.store.Journal;
import io.dunlin.core.store.RecordKind;
import io.dunlin.core.wire.WireWriter;
import java.util.SplittableRandom;

/** The random numbers that name a store, across restarts. They are written only once needed. */
public final class Identity {
  private static final int RECORD_BYTES = 16;

  private final Journal journal;
  private long store;
  private long origin;
  private long recordId;
  private Runnable onStored = () -> {};

  public Identity(Journal journal, SplittableRandom random) {
    this.journal = journal;
    store = random.nextLong();
    origin = random.nextLong();
    journal.replay(
        RecordKind.IDENTITY,
        (id, record) -> {
          recordId = id;
          store = record.i64();
          origin = journal.wasDamaged() ? origin : record.i64();
        });
    if (recordId != 0 && journal.wasDamaged()) {
      journal.replace(recordId, RecordKind.IDENTITY, encode());
    }
  }

  public long store() {
    return store;
  }

  /** Names this store's numbering of messages. Damage may hide used numbers, so it starts anew. */
  public long origin() {
    return origin;
  }

  /** Secures disk space, as {@link Journal#reserve} does, and puts this ahead of what follows. */
  public boolean reserve(long bytes) {
    boolean room = journal.reserve(bytes + RECORD_BYTES);
    if (room && recordId == 0) {
      recordId = journal.put(RecordKind.IDENTITY, encode());
      onStored.run();
    }
    return room;
  }

  /** Sets what writes the bookkeeping that a full disk kept waiting, ahead of any new data. */
  public void onStored(Runnable action) {
    onStored = action;
  }

  /** Writes this, if that is still to do, and says whether bookkeeping may follow. */
  public boolean ensureStored() {
    return recordId != 0 || reserve(0);
  }

  private WireWriter encode() {
    return new WireWriter(RECORD_BYTES).i64(store).i64(origin);
  }
}
