package io.dunlin.sim.queue;

import static io.dunlin.core.base.Nanos.NEVER;

import io.dunlin.core.queue.Outcome.Status;
import io.dunlin.sim.queue.Channel.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a history proves: each message's fate, who was owed it, and which commits took effect. */
final class Ledger {
  private final QueueHistory history;
  private final Map<Fate.Key, Fate> fates = new LinkedHashMap<>();
  private final Map<Channel, List<Stint>> stints = new LinkedHashMap<>();

  private final Set<Commit> applied = new HashSet<>();

  Ledger(QueueHistory history) {
    this.history = history;
    for (Stint stint : history.stints) {
      stints.computeIfAbsent(stint.channel, unused -> new ArrayList<>()).add(stint);
    }
    Set<Posting> seen = new HashSet<>();
    for (Handout handout : history.handouts) {
      fate(Fate.Key.of(handout)).handouts.add(handout);
      seen.add(handout.posting);
    }
    for (Commit commit : history.commits) {

      for (Handout take : commit.takes) {
        fate(Fate.Key.of(take)).attempts.add(new Fate.Attempt(commit, take));
      }
      if (commit.status == Status.DONE || commit.sends.stream().anyMatch(seen::contains)) {
        applied.add(commit);
      }
    }
  }

  Collection<Fate> fates() {
    return List.copyOf(fates.values());
  }

  boolean isApplied(Commit commit) {
    return applied.contains(commit);
  }

  /** Notes that a commit with no certain outcome must have taken effect. */
  void infer(Commit commit) {
    applied.add(commit);
  }

  List<Stint> stintsOf(Channel channel) {
    return stints.getOrDefault(channel, List.of());
  }

  /** The fates of a message in its queue, or in each subscription that is owed it. */
  List<Fate> owed(Posting posting) {
    if (!posting.topic()) {
      return List.of(fate(new Fate.Key(posting, null)));
    }
    return stints.keySet().stream()
        .filter(channel -> channel.takes(posting) && spans(channel, posting))
        .map(channel -> fate(new Fate.Key(posting, channel)))
        .toList();
  }

  /** Whether a subscription was confirmed before a message was sent, and has lasted ever since. */
  boolean spans(Channel channel, Posting posting) {
    return channel.isSubscription()
        && !history.abandoned.contains(channel)
        && stintsOf(channel).stream()
            .anyMatch(
                stint ->
                    stint.openedNanos <= posting.sentNanos()
                        && (channel.kind() != Kind.SHARED || stint.closedNanos == NEVER));
  }

  /** A topic's dead letter does not say which subscription it left. */
  boolean isDeadLetterOfTopic(Posting posting) {
    return fates.containsKey(new Fate.Key(posting, Channel.deadLettersOf(posting.destination())));
  }

  private Fate fate(Fate.Key key) {
    return fates.computeIfAbsent(key, Fate::new);
  }
}
