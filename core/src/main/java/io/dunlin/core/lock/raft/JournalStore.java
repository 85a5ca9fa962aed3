package io.dunlin.core.lock.raft;

import static io.dunlin.core.lock.raft.LogCodec.MODELS;

import io.dunlin.core.store.Journal;
import io.dunlin.core.store.RecordKind;
import io.dunlin.core.wire.WireWriter;
import io.microraft.RaftEndpoint;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.log.SnapshotEntry;
import io.microraft.model.persistence.RaftEndpointPersistentState;
import io.microraft.model.persistence.RaftTermPersistentState;
import io.microraft.persistence.RaftStore;
import io.microraft.persistence.RestoredRaftState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps MicroRaft's state in the journal. MicroRaft takes a flush to be done when it returns, and
 * ours is not. So whatever would reveal a write waits here until that write is synced.
 */
final class JournalStore implements RaftStore {
  private record Waiter(long upTo, Runnable action) {}

  private final Journal journal;
  private final boolean waitsForSync;

  /** Record ids, by log index; and by snapshot index, then chunk. */
  private final NavigableMap<Long, Long> entries = new TreeMap<>();

  private final NavigableMap<Long, Map<Integer, Long>> chunks = new TreeMap<>();
  private final Queue<Waiter> awaitingWrites = new ArrayDeque<>();
  private final List<Waiter> awaitingIndex = new ArrayList<>();
  private long termRecord;
  private int term;
  private @Nullable RaftEndpoint votedFor;
  private boolean voting;
  private long snapshotIndex;
  private long writes;
  private long writesAsked;
  private long writesSynced;
  private long indexSynced;

  JournalStore(Journal journal, boolean waitsForSync) {
    this.journal = journal;
    this.waitsForSync = waitsForSync;
  }

  /** Reads what is stored. A new store gives the state of a voter that has seen nothing. */
  RestoredRaftState restore(Seat self, List<RaftEndpoint> founders) {
    voting = founders.contains(self);
    journal.replay(
        RecordKind.RAFT_TERM,
        (id, in) -> {
          termRecord = id;
          term = LogCodec.readTerm(in);
          voting = in.u8() != 0;
          votedFor = in.u8() != 0 ? Seat.read(in) : null;
        });
    SnapshotEntry snapshot = restoreSnapshot();
    NavigableMap<Long, LogEntry> log = new TreeMap<>();
    journal.replay(
        RecordKind.RAFT_ENTRY,
        (id, in) -> {
          LogEntry entry = LogCodec.readEntry(in);
          entries.put(entry.getIndex(), id);
          log.put(entry.getIndex(), entry);
        });
    // What a killed process wrote can be read back, and yet be lost to a power cut.
    writes++;
    return new RestoredRaftState(
        MODELS
            .createRaftEndpointPersistentStateBuilder()
            .setLocalEndpoint(self)
            .setVoting(voting)
            .build(),
        LogCodec.view(0, founders, founders),
        MODELS.createRaftTermPersistentStateBuilder().setTerm(term).setVotedFor(votedFor).build(),
        snapshot,
        new ArrayList<>(log.values()));
  }

  long lastIndex() {
    return Math.max(snapshotIndex, entries.isEmpty() ? 0 : entries.lastKey());
  }

  /** Acts once everything written so far is synced, which may be at once. */
  void afterWrites(Runnable action) {
    if (writesSynced == writes || !waitsForSync) {
      action.run();
    } else {
      awaitingWrites.add(new Waiter(writes, action));
    }
  }

  /** Acts once a leader's own log is synced this far, which may be at once. */
  void afterIndex(long index, Runnable action) {
    if (index <= indexSynced || writesSynced == writes || !waitsForSync) {
      action.run();
    } else {
      awaitingIndex.add(new Waiter(index, action));
    }
  }

  boolean isSynced() {
    return writesSynced == writes;
  }

  /** Asks for a sync of what has been written. {@code before} is told the time when it is done. */
  void sync(LongConsumer before) {
    if (writesAsked < writes) {
      writesAsked = writes;
      long upTo = writes;
      long index = lastIndex();
      journal.whenSynced(
          now -> {
            before.accept(now);
            onSynced(upTo, index);
          });
    }
  }

  @Override
  public void persistAndFlushLocalEndpoint(RaftEndpointPersistentState state) {
    if (state.isVoting() != voting) {
      voting = state.isVoting();
      writeTerm();
    }
  }

  @Override
  public void persistAndFlushInitialGroupMembers(RaftGroupMembersView founders) {
    // The voter stored these when it took its seat.
  }

  @Override
  public void persistAndFlushTerm(RaftTermPersistentState state) {
    term = state.getTerm();
    votedFor = state.getVotedFor();
    writeTerm();
  }

  @Override
  public void persistLogEntries(List<LogEntry> added) {
    for (LogEntry entry : added) {
      WireWriter out = new WireWriter();
      LogCodec.writeEntry(entry, out);
      entries.put(entry.getIndex(), journal.put(RecordKind.RAFT_ENTRY, out));
      writes++;
    }
  }

  @Override
  public void persistSnapshotChunk(SnapshotChunk chunk) {
    WireWriter out = new WireWriter();
    LogCodec.writeChunk(out, chunk);
    Map<Integer, Long> ids = chunks.computeIfAbsent(chunk.getIndex(), unused -> new TreeMap<>());
    Long replaced = ids.put(chunk.getSnapshotChunkIndex(), journal.put(RecordKind.RAFT_CHUNK, out));
    if (replaced != null) {
      journal.free(replaced);
    }
    writes++;
    if (ids.size() == chunk.getSnapshotChunkCount() && chunk.getIndex() > snapshotIndex) {
      snapshotIndex = chunk.getIndex();
      Map<Long, Map<Integer, Long>> older = chunks.headMap(snapshotIndex);
      older.values().forEach(this::free);
      older.clear();
    }
  }

  @Override
  public void truncateLogEntriesFrom(long index) {
    free(entries.tailMap(index, true));
  }

  @Override
  public void truncateLogEntriesUntil(long index) {
    free(entries.headMap(index, true));
  }

  @Override
  public void deleteSnapshotChunks(long index, int count) {
    Map<Integer, Long> ids = index == snapshotIndex ? null : chunks.remove(index);
    if (ids != null) {
      free(ids);
    }
  }

  @Override
  public void flush() {
    // The sync is asked for once MicroRaft has run all that it has to.
  }

  private @Nullable SnapshotEntry restoreSnapshot() {
    NavigableMap<Long, Map<Integer, SnapshotChunk>> found = new TreeMap<>();
    journal.replay(
        RecordKind.RAFT_CHUNK,
        (id, in) -> {
          SnapshotChunk chunk = LogCodec.readChunk(in);
          int number = chunk.getSnapshotChunkIndex();
          chunks.computeIfAbsent(chunk.getIndex(), unused -> new TreeMap<>()).put(number, id);
          found.computeIfAbsent(chunk.getIndex(), unused -> new TreeMap<>()).put(number, chunk);
        });
    for (Map<Integer, SnapshotChunk> set : found.descendingMap().values()) {
      SnapshotChunk any = set.values().iterator().next();
      if (set.size() == any.getSnapshotChunkCount()) {
        snapshotIndex = any.getIndex();
        return MODELS
            .createSnapshotEntryBuilder()
            .setIndex(snapshotIndex)
            .setTerm(any.getTerm())
            .setGroupMembersView(any.getGroupMembersView())
            .setSnapshotChunks(new ArrayList<>(set.values()))
            .build();
      }
      // MicroRaft starts a transfer afresh, and must not find it complete before it has every
      // chunk.
      deleteSnapshotChunks(any.getIndex(), set.size());
    }
    return null;
  }

  private void writeTerm() {
    WireWriter out = new WireWriter().varint(term).u8(voting ? 1 : 0).u8(votedFor == null ? 0 : 1);
    if (votedFor != null) {
      ((Seat) votedFor).write(out);
    }
    if (termRecord == 0) {
      termRecord = journal.put(RecordKind.RAFT_TERM, out);
    } else {
      journal.replace(termRecord, RecordKind.RAFT_TERM, out);
    }
    writes++;
  }

  private void free(Map<?, Long> ids) {
    ids.values().forEach(journal::free);
    ids.clear();
    writes++;
  }

  private void onSynced(long upTo, long index) {
    writesSynced = upTo;
    indexSynced = index;
    while (!awaitingWrites.isEmpty() && awaitingWrites.element().upTo() <= upTo) {
      awaitingWrites.remove().action().run();
    }
    List<Waiter> waiters = List.copyOf(awaitingIndex);
    awaitingIndex.clear();
    waiters.forEach(waiter -> afterIndex(waiter.upTo(), waiter.action()));
  }
}
