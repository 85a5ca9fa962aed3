package io.dunlin.core.lock.voter;

import static io.dunlin.core.base.Nanos.MILLI;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.lock.table.Place;
import io.dunlin.core.store.Boot;
import io.dunlin.core.store.Journal;
import io.dunlin.core.store.RecordKind;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * When each claim's latest renewal was first seen, by the machine's uptime, for voters that follow
 * one another on one store. If each began every lease anew, a series of brief ones would never end
 * a dead holder's. An entry that is missing, older or from another boot only makes a lease longer.
 */
final class LeaseLedger {
  /** Covers the error with which two processes read the uptime. */
  private static final long SLACK = 100 * MILLI;

  private static final long SAVE_DELAY = 200 * MILLI;
  private static final int MAX_ENTRIES = 4096;

  private record Seen(long stamp, long uptimeNanos) {}

  private final Journal journal;
  private final Boot boot;
  private final Timer saver;
  private final Map<Place.Id, Seen> stored = new LinkedHashMap<>();
  private final Map<Place.Id, Seen> entries = new LinkedHashMap<>();
  private long record;

  LeaseLedger(Context context, Journal journal, Boot boot) {
    this.journal = journal;
    this.boot = boot;
    saver = context.timer(now -> save());
    journal.replay(RecordKind.LEASE_LEDGER, this::read);
  }

  /** A time by which an earlier voter, or else this one, had seen the claim's latest renewal. */
  long inherit(Place place, long now) {
    Seen seen = stored.remove(place.id());
    saver.setSoon();
    if (seen == null || seen.stamp() != place.stamp()) {
      return now;
    }
    entries.put(place.id(), seen);
    return Math.min(now, seen.uptimeNanos() - boot.uptimeNanos() + SLACK);
  }

  void note(Place place, long now) {
    Seen seen = entries.get(place.id());
    if (seen == null ? entries.size() < MAX_ENTRIES : seen.stamp() != place.stamp()) {
      entries.put(place.id(), new Seen(place.stamp(), boot.uptimeNanos() + now));
      saver.setBy(now + SAVE_DELAY);
    }
  }

  void forget(Place place) {
    entries.remove(place.id());
  }

  void stop() {
    saver.cancel();
  }

  private void save() {
    WireWriter out = new WireWriter().i64(boot.id()).varint(entries.size());
    entries.forEach(
        (id, seen) ->
            out.i64(id.node().bits())
                .varint(id.number())
                .varint(seen.stamp())
                .i64(seen.uptimeNanos()));
    if (entries.isEmpty() || !journal.reserve(out.size())) {
      return;
    }
    if (record == 0) {
      record = journal.put(RecordKind.LEASE_LEDGER, out);
    } else {
      journal.replace(record, RecordKind.LEASE_LEDGER, out);
    }
  }

  private void read(long id, WireReader in) {
    record = id;
    for (int left = in.i64() == boot.id() ? in.count() : 0; left > 0; left--) {
      stored.put(new Place.Id(new NodeId(in.i64()), in.varint()), new Seen(in.varint(), in.i64()));
    }
  }
}
