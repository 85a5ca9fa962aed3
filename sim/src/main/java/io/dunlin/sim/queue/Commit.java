package io.dunlin.sim.queue;

import io.dunlin.core.queue.Outcome.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One request to send and acknowledge, all or nothing. */
public final class Commit {
  final String node;
  final List<Posting> sends;
  final List<Handout> takes;
  final long beganNanos;

  /** Null while it runs, and for ever if its process ended first. */
  @Nullable Status status;

  Commit(String node, List<Posting> sends, List<Handout> takes, long beganNanos) {
    this.node = node;
    this.sends = List.copyOf(sends);
    this.takes = List.copyOf(takes);
    this.beganNanos = beganNanos;
  }

  public @Nullable Status status() {
    return status;
  }

  public long owners() {
    return takes.stream().map(Handout::owner).distinct().count();
  }

  /** Whether it needs the vote of another node. */
  public boolean isTwoPhase() {
    return (owners() > 1 || !sends.isEmpty())
        && takes.stream().anyMatch(take -> !take.owner.equals(node));
  }

  boolean isUncertain() {
    return status == null || status == Status.UNKNOWN;
  }

  @Override
  public String toString() {
    return "commit on %s at %s ms of %s for %s: %s"
        .formatted(
            node,
            beganNanos / 1_000_000,
            takes.stream().map(take -> take.posting.number()).toList(),
            sends.stream().map(Posting::number).toList(),
            status == null ? "no answer" : status);
  }
}
