package io.dunlin.core.lock;

import java.time.Duration;
import java.util.List;

/**
 * The part of a node's configuration that locks use. The order of a list does not matter.
 *
 * @param voters the names of the nodes that keep the table, for the coordinator and the token
 * @param roster the names of all nodes that take part in the walk
 * @param soleVoterIsCertain whether something outside the protocol, such as a file lock, ensures
 *     that the mesh has just one voter, which then need not look for others before it first grants
 * @param quorumTimeout how long the voters may go without answering before that is reported
 */
public record LockSettings(
    List<String> voters,
    List<String> roster,
    boolean soleVoterIsCertain,
    Duration quorumTimeout,
    Safeguards safeguards) {

  public static final int MAX_VOTERS = 9;
  public static final Duration DEFAULT_QUORUM_TIMEOUT = Duration.ofSeconds(10);
  public static final LockSettings NONE =
      new LockSettings(List.of(), List.of(), false, DEFAULT_QUORUM_TIMEOUT, Safeguards.ALL);

  /** Refuses a bad list with {@link IllegalArgumentException}, in words fit for a user. */
  public LockSettings {
    voters = sorted("voters", voters);
    roster = sorted("roster", roster);
    if (voters.size() > MAX_VOTERS) {
      throw new IllegalArgumentException(
          "there may be at most " + MAX_VOTERS + " voters; 3 or 5 are usual");
    }
  }

  public LockSettings withVoters(List<String> names) {
    return new LockSettings(names, roster, false, quorumTimeout, safeguards);
  }

  /** For a mesh whose one voter is whichever node calls {@link Locks#vote} with this name. */
  public LockSettings withSoleVoter(String name) {
    return new LockSettings(List.of(name), roster, true, quorumTimeout, safeguards);
  }

  public LockSettings withRoster(List<String> names) {
    return new LockSettings(voters, names, soleVoterIsCertain, quorumTimeout, safeguards);
  }

  public LockSettings withQuorumTimeout(Duration time) {
    return new LockSettings(voters, roster, soleVoterIsCertain, time, safeguards);
  }

  public LockSettings withSafeguards(Safeguards kept) {
    return new LockSettings(voters, roster, soleVoterIsCertain, quorumTimeout, kept);
  }

  private static List<String> sorted(String what, List<String> names) {
    if (names.isEmpty()) {
      return List.of();
    }
    List<String> sorted = names.stream().sorted().toList();
    for (int i = 1; i < sorted.size(); i++) {
      if (sorted.get(i).equals(sorted.get(i - 1))) {
        throw new IllegalArgumentException(
            "'" + sorted.get(i) + "' is in the " + what + " twice; name each node once");
      }
    }
    return sorted;
  }
}
