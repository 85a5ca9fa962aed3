package io.dunlin.core.lock;

import io.dunlin.core.store.Boot;
import io.dunlin.core.store.Journal;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node's locks. An {@code Engine.poll} must follow each call that takes a time. Listeners and
 * replies are called from within a later poll, never from the call itself, and may call back in.
 *
 * <p>Leases run on the engine's clock, so the driver must give it one that counts suspend.
 */
public interface Locks {
  /** Takes the one outcome of an operator's request, which comes in bounded time. */
  interface Reply<T> {
    void onDone(T result, long nowNanos);

    /** After {@code NO_QUORUM} a change may still take effect. */
    void onFailed(LockProblem problem, long nowNanos);
  }

  /** Joins the line. Release the claim to stop waiting, as on a timeout, or to stop holding. */
  Claim acquire(LockRequest request, LockListener listener, long nowNanos);

  /** Asks the voters who holds and who waits for one lock, or for all if the name is empty. */
  void inspect(String lock, Reply<LockReport> reply, long nowNanos);

  /**
   * Takes a lock from its holders, and records who did so and why. A pinned hold ends at once. A
   * leased one is renewed no more, and ends when its holder lets go or its lease runs out.
   *
   * @param holder the name of the node to take it from, or empty for every holder
   */
  void forceRelease(
      String lock, String holder, String reason, Reply<List<ForcedRelease>> reply, long nowNanos);

  /**
   * Makes a voter of a running node whose own list of voters names it. If that name's seat belongs
   * to a store that was lost, the new store replaces it. The result is the new list.
   */
  void addVoter(String name, Reply<List<String>> reply, long nowNanos);

  void removeVoter(String name, Reply<List<String>> reply, long nowNanos);

  /**
   * Says that this node will be out of reach for up to this long. Its waiting claims keep their
   * places, and are passed over until {@link #reconnect} or the end of that time. Leases that it
   * holds are not made longer. The result is how many places are kept.
   */
  void disconnect(Duration atMost, Reply<Integer> reply, long nowNanos);

  void reconnect(long nowNanos);

  /**
   * Takes a voter's seat, under a name and on a journal other than this node's own. A node whose
   * own name is among the voters needs no such call. It votes until it is wound up.
   *
   * @param boot if given, leases run on from where an earlier voter on this journal left them
   */
  void vote(String voter, Journal journal, @Nullable Boot boot, long nowNanos);

  /** The table as this node has it, unconfirmed, if it takes itself for the voters' leader. */
  @Nullable LockReport table(long nowNanos);

  /** What keeps this node from voting, though it is meant to. Empty if all is well. */
  List<LockProblem> problems();

  /**
   * Begins a clean exit: ends every claim but a pinned hold, waits a bounded time for the voters to
   * note that, and then stops voting. Call {@code Engine.leave} once it {@link #isWoundUp}.
   */
  void windUp(long nowNanos);

  boolean isWoundUp();
}
