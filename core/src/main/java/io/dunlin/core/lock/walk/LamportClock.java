package io.dunlin.core.lock.walk;

import io.dunlin.core.lock.LockEnvironment;
import io.dunlin.core.lock.Safeguard;
import io.dunlin.core.store.Journal;
import io.dunlin.core.store.RecordKind;
import io.dunlin.core.wire.WireWriter;
import java.util.function.LongConsumer;

/**
 * A logical clock that never goes back, even over a power cut. The journal holds a ceiling well
 * above it, so that few readings wait for a sync, and a restart goes on from that ceiling.
 *
 * <p>A blank store may be a wiped one, whose owner has promised more than it remembers. So the
 * clock also records how many other clocks it has caught up with since the store was made.
 */
final class LamportClock {
  private static final long BLOCK = 1 << 16;

  private final Journal journal;
  private long record;
  private long value;
  private long ceiling;
  private long syncedCeiling;
  private int surveyed;

  LamportClock(LockEnvironment environment) {
    journal = environment.journal().get();
    journal.replay(
        RecordKind.WALK_CLOCK,
        (id, stored) -> {
          record = id;
          ceiling = stored.offset();
          surveyed = stored.varint(Roster.MAX_MEMBERS);
        });
    syncedCeiling = ceiling;
    value = environment.has(Safeguard.WALK_CLOCK_DURABLE) ? ceiling : 0;
    if (journal.wasDamaged() && surveyed > 0) {
      surveyed = 0; // What was read may be an older ceiling.
      store();
    }
  }

  long value() {
    return value;
  }

  long tick() {
    raiseTo(value + 1);
    return value;
  }

  void raiseTo(long seen) {
    value = Math.max(value, seen);
    if (value > ceiling) {
      long reserved = value + BLOCK;
      ceiling = reserved;
      store();
      journal.whenSynced(now -> syncedCeiling = reserved);
    }
  }

  /** Runs an action once no restart can take the clock below its present value. */
  void whenDurable(LongConsumer action, long nowNanos) {
    if (value <= syncedCeiling) {
      action.accept(nowNanos);
    } else {
      journal.whenSynced(action);
    }
  }

  boolean hasSurveyed(int members) {
    return surveyed >= members;
  }

  void onSurveyed(int members) {
    if (members > surveyed) {
      surveyed = members;
      store();
    }
  }

  private void store() {
    WireWriter content = new WireWriter().varint(ceiling).varint(surveyed);
    if (record == 0) {
      record = journal.put(RecordKind.WALK_CLOCK, content);
    } else {
      journal.replace(record, RecordKind.WALK_CLOCK, content);
    }
  }
}
