package io.dunlin.core.post;

import io.dunlin.core.store.Journal;
import io.dunlin.core.store.RecordKind;
import io.dunlin.core.wire.WireWriter;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The random numbers that name a store, across restarts. They are written only once needed. Fleets
 * are made by copying a disk, so a store that finds itself elsewhere, or meets its twin, draws
 * anew.
 */
public final class Identity {
  private static final int RECORD_BYTES = 24;

  /** While any of these is stored, another node may be waiting for this store's id. */
  private static final List<RecordKind> PROMISES =
      List.of(RecordKind.PREPARED, RecordKind.PARCEL, RecordKind.PARTNER, RecordKind.DECISION);

  private final Journal journal;
  private final SplittableRandom random;
  private final long place;
  private long store;
  private long origin;
  private long recordId;
  private boolean moved;
  private boolean promised;
  private Runnable onStored = () -> {};

  public Identity(Journal journal, long place, SplittableRandom random) {
    this.journal = journal;
    this.place = place;
    this.random = random;
    store = random.nextLong();
    origin = random.nextLong();
    journal.replay(
        RecordKind.IDENTITY,
        (id, record) -> {
          recordId = id;
          store = record.i64();
          origin = record.i64();
          moved = record.i64() != place;
        });
    if (moved) {
      renew();
    } else if (journal.wasDamaged()) {
      renewOrigin();
    }
  }

  public long store() {
    return store;
  }

  /** Names this store's numbering of messages. */
  public long origin() {
    return origin;
  }

  /** Whether the store has been copied or moved since it was last opened. */
  public boolean wasMoved() {
    return moved;
  }

  /**
   * Starts the numbering anew, since some numbers may have been used without this store's knowing.
   */
  public void renewOrigin() {
    origin = random.nextLong();
    if (recordId != 0) {
      journal.replace(recordId, RecordKind.IDENTITY, encode());
    }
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

  /** Draws both numbers anew, as far as it may, and says whether the store's id was one. */
  boolean renew() {
    promised = false;
    PROMISES.forEach(kind -> journal.replay(kind, (id, record) -> promised = true));
    store = promised ? store : random.nextLong();
    renewOrigin();
    return !promised;
  }

  private WireWriter encode() {
    return new WireWriter(RECORD_BYTES).i64(store).i64(origin).i64(place);
  }
}
