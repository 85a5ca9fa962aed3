package io.dunlin.core.store;

import io.dunlin.core.base.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** The journals that one engine polls: its own, and any that it holds for a while. */
public final class Journals {
  private final SplittableRandom random;
  private final Consumer<String> warnings;
  private final List<LogJournal> open = new ArrayList<>();

  public Journals(SplittableRandom random, Consumer<String> warnings) {
    this.random = random;
    this.warnings = warnings;
  }

  /**
   * Opens a store, and blocks while it reads it.
   *
   * @throws StoreException if the store is refused
   */
  public LogJournal open(Disk disk) {
    LogJournal journal = new LogJournal(disk, random.nextLong(), warnings);
    open.add(journal);
    return journal;
  }

  /** Stops polling a journal. What it has not synced may be lost, as in a crash. */
  public void drop(LogJournal journal) {
    open.remove(journal);
  }

  public void runSynced(long nowNanos) {
    // By index, since an action may open or drop a journal.
    for (int i = 0; i < open.size(); i++) {
      open.get(i).runSynced(nowNanos);
    }
  }

  public void flush(long nowNanos) {
    for (LogJournal journal : open) {
      journal.flush(nowNanos);
    }
  }

  public long nextDeadline() {
    long deadline = Nanos.NEVER;
    for (LogJournal journal : open) {
      deadline = Math.min(deadline, journal.nextDeadline());
    }
    return deadline;
  }

  public void leave() {
    open.forEach(LogJournal::leave);
  }

  public boolean isSynced() {
    return open.stream().allMatch(LogJournal::isSynced);
  }

  public boolean isSettled() {
    return open.stream().allMatch(LogJournal::isSettled);
  }
}
