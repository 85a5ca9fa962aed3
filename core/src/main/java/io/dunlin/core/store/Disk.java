package io.dunlin.core.store;

import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * One folder of files, as a driver supplies it. Writes and syncs go through one queue, and jobs
 * through another. Each runs in order and in the background, and the driver polls the engine after
 * each sync, failure and job.
 */
public interface Disk {
  /** One step of a job. */
  sealed interface Step {}

  /** Makes or replaces a file, with its space really taken, and syncs its zeros. */
  record Create(String file, long length) implements Step {}

  /** Overwrites a file with zeros, in the space that it has, and syncs it. */
  record Erase(String file, long length) implements Step {}

  /** Makes or replaces a file with part of another, and syncs it. */
  record Copy(String from, long offset, long length, String to) implements Step {}

  record Rename(String from, String to) implements Step {}

  /** Succeeds if there is no such file. */
  record Delete(String file) implements Step {}

  record SyncFile(String file) implements Step {}

  /** Until this, a power cut may undo any creation, renaming or deletion. */
  record SyncFolder() implements Step {}

  /** Steps that run until the first failure. */
  interface Job {
    boolean isDone();

    /** Blocks until it is done. */
    void await();

    /** Why it stopped short, if it did. */
    @Nullable String failure();
  }

  /** Where the folder is, for messages. */
  String location();

  /**
   * Each file's length.
   *
   * @throws StoreException if the folder cannot be read
   */
  SortedMap<String, Long> list();

  /** About how much more the disk could hold. */
  long freeBytes();

  /**
   * Reads at once. Bytes that the medium has lost read as zeros.
   *
   * @throws StoreException if the file cannot be opened
   */
  void read(String file, long offset, byte[] into, int at, int length);

  /** Queues a write within a file's length. The caller never changes those bytes again. */
  void write(String file, long offset, byte[] bytes, int at, int length);

  /** Queues a sync of every earlier write, and returns its number. Numbers rise from 1. */
  long sync();

  /** The number of the latest sync that succeeded. */
  long synced();

  /** Blocks until every queued sync has succeeded, or something has failed. */
  void awaitSynced();

  /**
   * Why a write or a sync failed. Nothing written since the latest good sync can then be trusted,
   * and writes and syncs are dropped until {@link #resume}.
   */
  @Nullable String failure();

  void resume();

  Job start(List<Step> steps);
}
