package io.dunlin.node;

import io.dunlin.core.wire.NodeId;
import io.dunlin.node.FileFormat.Offer;
import io.dunlin.node.FileFormat.Report;
import io.dunlin.node.FileFormat.State;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** What an {@link Upload} knows of those who took its offer. */
final class Recipients {
  /** A little over a stream's own lead. It is all that is sent into an outage. */
  private static final long WINDOW_BYTES = 6 << 20;

  /** A follower that is silent for this long no longer keeps others waiting for their round. */
  private static final long STALL_NANOS = 2_000_000_000L;

  /** How long one that said goodbye has to start again. */
  private static final long RESTART_NANOS = 15_000_000_000L;

  private record Key(NodeId node, long subscriber) {}

  private final class Recipient {
    final String name;
    final long subscriber;
    State state = State.JOINED;
    String reason = "its time to live ran out; send it again with a longer one to resume";
    long heldBytes;
    long heardNanos;
    boolean warned;

    Recipient(String name, long subscriber) {
      this.name = name;
      this.subscriber = subscriber;
    }

    boolean isSettled() {
      return state == State.WHOLE || state == State.FAILED;
    }

    boolean follows(long position) {
      return state == State.FOLLOWING && heldBytes <= position && heldBytes < offer.sizeBytes();
    }

    boolean waits(long position) {
      return !isSettled()
          && state != State.LEFT
          && heldBytes < offer.sizeBytes()
          && !follows(position);
    }
  }

  private final Offer offer;
  private final long patienceNanos;
  private final Map<Key, Recipient> all = new LinkedHashMap<>();

  Recipients(Offer offer, long patienceNanos) {
    this.offer = offer;
    this.patienceNanos = patienceNanos;
  }

  void hear(Message message, Report report, long round, long now) {
    Key key = new Key(message.originId(), report.subscriber());
    Recipient recipient = all.get(key);
    if (recipient == null) {
      String name = message.originName();
      // It takes the place of its earlier life. A live namesake returns with its next report.
      all.values()
          .removeIf(
              it -> !it.isSettled() && it.name.equals(name) && it.subscriber == key.subscriber());
      recipient = new Recipient(name, key.subscriber());
      all.put(key, recipient);
    }
    boolean outdated = report.state() == State.BEHIND && report.round() != round;
    recipient.state = outdated ? State.FOLLOWING : report.state();
    recipient.heldBytes = Math.min(report.heldBytes(), offer.sizeBytes());
    recipient.heardNanos = now;
    recipient.warned = false;
    if (report.state() == State.FAILED) {
      recipient.reason = report.reason();
    }
  }

  boolean haveRoomAt(long position) {
    return all.values().stream()
        .anyMatch(it -> it.follows(position) && position - it.heldBytes < WINDOW_BYTES);
  }

  /** Where a new round starts, if someone waits for one and nobody is busy with this one. */
  OptionalLong beginRound(long position, long now) {
    if (all.values().stream()
        .anyMatch(it -> it.follows(position) && now - it.heardNanos < STALL_NANOS)) {
      return OptionalLong.empty();
    }
    List<Recipient> waiting = all.values().stream().filter(it -> it.waits(position)).toList();
    waiting.forEach(it -> it.state = State.FOLLOWING);
    return waiting.stream().mapToLong(it -> it.heldBytes).min();
  }

  void giveUpOnSilent(long now) {
    for (Recipient it : all.values()) {
      long silence = it.isSettled() ? 0 : now - it.heardNanos;
      boolean left = it.state == State.LEFT;
      if (silence > (left ? RESTART_NANOS : patienceNanos)) {
        it.state = State.FAILED;
        it.reason =
            (left ? "it left" : "it fell silent")
                + (" at byte " + it.heldBytes + "; send the file again to resume");
      } else if (silence > FileFormat.NOTABLE_SILENCE_NANOS && !left && !it.warned) {
        it.warned = true;
        Log.LOG.info(
            "{} is silent at byte {} of {}; waiting up to {} minutes for it",
            it.name,
            it.heldBytes,
            Text.quote(offer.name()),
            patienceNanos / 60_000_000_000L);
      }
    }
  }

  int size() {
    return all.size();
  }

  boolean areSettled() {
    return all.values().stream().allMatch(Recipient::isSettled);
  }

  long leastHeld() {
    return all.values().stream()
        .filter(it -> it.state != State.FAILED)
        .mapToLong(it -> it.heldBytes)
        .min()
        .orElse(0);
  }

  int whole() {
    return (int) all.values().stream().filter(it -> it.state == State.WHOLE).count();
  }

  List<String> failures() {
    return all.values().stream()
        .filter(it -> it.state != State.WHOLE)
        .map(it -> it.name + " did not get " + Text.quote(offer.name()) + ": " + it.reason)
        .toList();
  }
}
