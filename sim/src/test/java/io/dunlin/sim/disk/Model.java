package io.dunlin.sim.disk;

import io.dunlin.sim.disk.Rig.Content;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What a journal may hold after a crash: the state after some batch, not before the last sync. */
final class Model {
  /** No content means that the record is freed. */
  record Change(long id, Content content) {}

  private final NavigableMap<Long, Content> live = new TreeMap<>();
  private final NavigableMap<Long, Content> synced = new TreeMap<>();
  private final List<List<Change>> unsynced = new ArrayList<>();
  private long batches;
  private long lastId;
  private long lastSyncedId;

  NavigableMap<Long, Content> live() {
    return live;
  }

  /** Starts a batch, and returns its number. */
  long begin() {
    unsynced.add(new ArrayList<>());
    return ++batches;
  }

  /** Whether the latest batch has no changes. */
  boolean isEmpty() {
    return unsynced.get(unsynced.size() - 1).isEmpty();
  }

  void put(long id, Content content) {
    if (id <= lastId) {
      throw new AssertionError("id " + id + " was given after " + lastId);
    }
    lastId = id;
    change(id, content);
  }

  void change(long id, Content content) {
    Change change = new Change(id, content);
    unsynced.get(unsynced.size() - 1).add(change);
    apply(live, change);
  }

  void onSynced(long batch) {
    while (batches - unsynced.size() < batch) {
      for (Change change : unsynced.remove(0)) {
        apply(synced, change);
        lastSyncedId = Math.max(lastSyncedId, change.id());
      }
    }
  }

  /** Checks what a new life found, which from now on must never be lost. */
  void onOpened(Map<Long, Content> found) {
    while (!synced.equals(found)) {
      if (unsynced.isEmpty()) {
        throw new AssertionError("the store holds a state that it never had since its last sync");
      }
      onSynced(batches - unsynced.size() + 1);
    }
    unsynced.clear();
    live.clear();
    live.putAll(found);
    lastId = lastSyncedId;
  }

  private static void apply(Map<Long, Content> state, Change change) {
    if (change.content() == null) {
      state.remove(change.id());
    } else {
      state.put(change.id(), change.content());
    }
  }
}
