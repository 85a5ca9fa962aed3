package io.dunlin.node;

import io.dunlin.core.Engine;
import io.dunlin.core.lock.LockProblem.Kind;
import io.dunlin.core.store.Boot;
import io.dunlin.core.store.LogJournal;
import io.dunlin.core.store.StoreException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * This node's bid to be the one voter of a mesh that stays on this machine. Whoever holds the file
 * lock on {@code STATE/locks/MESH} votes from the store there, until it exits or dies. Every grant
 * is synced to that store before it is told, so the next voter knows them all. For the loop.
 *
 * <p>The store is beside the registry and not in {@code data-dir}, since all who find each other
 * must share it.
 */
final class LocalVoter implements Closeable {
  /** No node may have this name, or it would vote from its own store. */
  static final String NAME = "(local)";

  /** Over the default lease, by whose end a watchdog has woken a voter that was stopped. */
  static final Duration QUORUM_TIMEOUT = Duration.ofSeconds(20);

  private static final long NEIGHBOUR_CHECK_NANOS = 1_000_000_000;

  private final EventLoop loop;
  private final Engine engine;
  private final Boot boot;
  private final BooleanSupplier hasOtherVoters;
  private final Path folder;
  private final Resources resources = new Resources();
  private volatile @Nullable FileDisk disk;
  private @Nullable LogJournal journal;
  private long nextNeighbourCheckNanos = Long.MIN_VALUE;

  /** {@code hasOtherVoters} says whether a linked node has voters of its own, or a network. */
  LocalVoter(
      EventLoop loop, Engine engine, Options options, Boot boot, BooleanSupplier hasOtherVoters) {
    this.loop = loop;
    this.engine = engine;
    this.boot = boot;
    this.hasOtherVoters = hasOtherVoters;
    folder =
        UserFolder.locate(options).resolve("locks").resolve(PrivateFiles.fileName(options.mesh()));
  }

  boolean isSeated() {
    return journal != null;
  }

  /** For any thread. */
  @Nullable FileDisk disk() {
    return disk;
  }

  Path folder() {
    return folder;
  }

  /** Two tables in one mesh would each grant the same lock. */
  void requireAlone() {
    long now = loop.nowNanos();
    if (now < nextNeighbourCheckNanos) {
      return;
    }
    if (hasOtherVoters.getAsBoolean()) {
      throw new LockException(
          Kind.CONFLICTING_VOTERS,
          "conflicting voter lists: this node has none, but another of this mesh on this machine has"
              + " voters or is on a network; give every node the same --voters, or use another mesh");
    }
    nextNeighbourCheckNanos = now + NEIGHBOUR_CHECK_NANOS;
  }

  /** Takes the seat if it is free. */
  void bid() {
    if (journal != null) {
      return;
    }
    try {
      createFolder();
      HeldLock lock = HeldLock.tryAcquire(folder, "lock");
      if (lock == null) {
        return;
      }
      resources.add(lock);
      FileDisk opened = resources.add(new FileDisk(folder, loop::turnNow));
      journal = engine.openJournal(opened);
      disk = opened;
      engine.locks().vote(NAME, journal, boot, loop.nowNanos());
    } catch (IOException e) {
      throw new DunlinException(
          "cannot keep the table of locks in "
              + Text.quote(folder)
              + ": "
              + Text.reason(e)
              + "; give a writable folder as XDG_STATE_HOME",
          e);
    } catch (StoreException e) {
      close();
      throw new DunlinException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Leaves the seat to another. The engine must have stopped voting. */
  @Override
  public void close() {
    if (journal != null) {
      engine.dropJournal(journal);
      journal = null;
    }
    resources.close();
  }

  /** If a power cut took the folder, fencing tokens would start again. */
  private void createFolder() throws IOException {
    if (!Files.isDirectory(folder)) {
      PrivateFiles.createFolder(folder);
      DiskFile.syncFolder(folder.resolve(".."));
      DiskFile.syncFolder(folder.resolve("../.."));
    }
  }
}
