package io.dunlin.core.lock;

import java.util.List;

/**
 * The voters' table, as a majority confirmed it.
 *
 * @param locks those that are held or waited for, by name
 * @param releases the latest that operators forced, oldest first
 * @param omitted how many holders and waiters were left out to keep the report small
 */
public record LockReport(
    String leader,
    List<String> voters,
    List<Entry> locks,
    List<ForcedRelease> releases,
    int omitted) {

  /** One lock, with its waiters in the order in which they will be served. */
  public record Entry(String name, int permits, List<Party> holders, List<Party> waiters) {}

  /**
   * One claim on a lock. Under the token protocol the voters know only which nodes share the token,
   * and list each as a holder.
   *
   * @param slot 0 for a waiter
   * @param token 0 for a waiter
   * @param away whether it is a waiter that is out of reach, and is passed over for now
   * @param silentMillis since the leader last heard of it
   */
  public record Party(
      String node,
      Protocol protocol,
      String group,
      int slot,
      long token,
      boolean pinned,
      boolean away,
      long silentMillis) {}
}
