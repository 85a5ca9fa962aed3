package io.dunlin.node;

import io.dunlin.core.lock.ForcedRelease;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockReport;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;

/**
 * A node's view of the mesh's locks; see docs/locks.md. Any thread may call it. A lock needs no
 * declaration, and naming one costs nothing. A bad name or number is a {@link UsageException}.
 *
 * <p>The calls that ask the voters return, or throw {@link LockException}, in bounded time.
 */
public interface Locks {
  /** The group that {@link #read} joins. */
  String READERS = "read";

  /** One holder at a time. */
  MeshLock mutex(String name);

  /** Up to {@code permits} holders. All who hold or wait must give the same number. */
  MeshLock semaphore(String name, int permits);

  /** Any number of holders, all of one group. Once another waits, newcomers wait behind it. */
  MeshLock group(String name, String group);

  /** Shared with other readers. A writer takes the {@link #mutex} of the same name. */
  default MeshLock read(String name) {
    return group(name, READERS);
  }

  /** The {@link MeshLock#asLock} views of {@link #read} and {@link #mutex}. */
  ReadWriteLock readWriteLock(String name);

  /** Who holds and who waits for every lock, as a majority of the voters confirms it. */
  LockReport inspect() throws InterruptedException;

  /** Likewise for one lock. */
  LockReport inspect(String name) throws InterruptedException;

  /**
   * Takes a lock from all its holders, and records who did so and why. A pinned hold ends at once,
   * so first make sure that its holder has left. Any other ends when its holder has heard and let
   * go, or when its lease runs out.
   */
  List<ForcedRelease> forceRelease(String name, String reason) throws InterruptedException;

  /** Likewise, from the node of one name. */
  List<ForcedRelease> forceRelease(String name, String holder, String reason)
      throws InterruptedException;

  /**
   * Makes a voter of a running node whose own {@code voters} name it, or gives a voter that lost
   * its store its seat back. Returns the new list.
   */
  List<String> addVoter(String name) throws InterruptedException;

  /** Returns the new list. */
  List<String> removeVoter(String name) throws InterruptedException;

  /**
   * Says that this node will be out of reach for up to this long. Its waiters keep their places,
   * and are passed over until {@link #reconnect} or the end of that time. Its leases are not made
   * longer. Returns how many places are kept.
   */
  int disconnect(Duration atMost) throws InterruptedException;

  void reconnect();

  /** What keeps this node from voting, though it is meant to. Each is also logged. */
  List<LockProblem> problems();
}
