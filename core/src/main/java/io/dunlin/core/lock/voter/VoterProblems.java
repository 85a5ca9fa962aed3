package io.dunlin.core.lock.voter;

import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockProblem.Kind;
import java.util.List;

/** The words for what can be wrong with a voter. */
final class VoterProblems {
  private VoterProblems() {}

  static LockProblem wiped(String name, boolean alone) {
    return new LockProblem(
        Kind.WIPED_VOTER,
        "voter '"
            + name
            + "' may not vote: its store was wiped or damaged, or another node has its name; "
            + (alone
                ? "once nobody holds a lock, delete its store to begin anew, with fencing tokens that start again"
                : "while most other voters are up, add it as a voter again"));
  }

  static LockProblem twin(String name) {
    return new LockProblem(
        Kind.CONFLICTING_VOTERS,
        "voter '"
            + name
            + "' has stopped voting, since another process has run on a copy of its store; stop"
            + " both, start one with an empty store, and add it as a voter again");
  }

  static LockProblem removed(String name) {
    return new LockProblem(
        Kind.REJECTED,
        "'"
            + name
            + "' was removed from the voters; to add it again, start it with an empty store");
  }

  static LockProblem conflict(String name, List<String> ours, Greeting other) {
    String cause =
        other.name().equals(name)
            ? "two nodes are both named '" + name + "'"
            : other.founders().equals(ours)
                ? "'" + name + "' is not in the same group as '" + other.name() + "'"
                : "'"
                    + name
                    + "' has the voters "
                    + String.join(",", ours)
                    + " but '"
                    + other.name()
                    + "' began with "
                    + String.join(",", other.founders());
    return new LockProblem(
        Kind.CONFLICTING_VOTERS,
        "conflicting voter lists: "
            + cause
            + "; give every node the same list, or add a new voter to the running group");
  }

  static LockProblem otherList(String name, List<String> ours) {
    return new LockProblem(
        Kind.CONFLICTING_VOTERS,
        "conflicting voter lists: '"
            + name
            + "' has the voters "
            + String.join(",", ours)
            + "; give every node the same list");
  }

  static LockProblem otherGroup(String name) {
    return new LockProblem(
        Kind.WIPED_VOTER,
        "'"
            + name
            + "' belongs to another group than the one that this node has used, so voters' stores"
            + " were wiped and fencing tokens may start again; if that was meant, restart this node");
  }

  static LockProblem unvouched(String name, List<String> voters) {
    return new LockProblem(
        Kind.NO_QUORUM,
        "voter '"
            + name
            + "' has a new store, and cannot vote until it has met more of "
            + String.join(",", voters)
            + "; start them, or bring them within reach");
  }
}
