package io.dunlin.sim.queue;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What became of one message in one subscription, or in its queue and that one's dead letters. */
final class Fate {
  /** The subscription is null for a queue's message. */
  record Key(Posting posting, @Nullable Channel subscription) {
    static Key of(Handout handout) {
      return new Key(handout.posting, handout.posting.topic() ? handout.channel : null);
    }
  }

  /** A commit's attempt to acknowledge one handout. */
  record Attempt(Commit commit, Handout handout) {}

  final Key key;
  final List<Handout> handouts = new ArrayList<>();
  final List<Attempt> attempts = new ArrayList<>();

  Fate(Key key) {
    this.key = key;
  }

  List<Handout> deliveries() {
    return handouts.stream().filter(Handout::isDelivery).toList();
  }

  /** Whether it was acknowledged without waiting, which may or may not have been accepted. */
  boolean wasAcknowledged() {
    return handouts.stream().anyMatch(it -> it.ending == Handout.Ending.ACKNOWLEDGED);
  }

  List<Fate> split(Function<Handout, String> by) {
    return handouts.stream()
        .map(by)
        .distinct()
        .map(name -> part(it -> by.apply(it).equals(name)))
        .toList();
  }

  private Fate part(Predicate<Handout> included) {
    Fate part = new Fate(key);
    handouts.stream().filter(included).forEach(part.handouts::add);
    attempts.stream().filter(it -> included.test(it.handout())).forEach(part.attempts::add);
    return part;
  }

  Fate whileFirstMemberLasted() {
    return part(it -> it.atNanos <= handouts.get(0).stint.closedNanos);
  }

  @Override
  public String toString() {
    return "%s%s; %s; %s"
        .formatted(
            key.posting(),
            key.subscription() == null ? "" : " in " + key.subscription(),
            handouts,
            attempts.stream().map(Attempt::commit).toList());
  }
}
