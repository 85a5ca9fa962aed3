package io.dunlin.sim.swarm;

import io.dunlin.core.stream.Gap;
import io.dunlin.core.stream.Publication;
import io.dunlin.core.stream.Topics;
import io.dunlin.sim.Incarnation;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.workload.Publisher;
import io.dunlin.sim.workload.Subscriber;
import io.dunlin.sim.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Publishers and subscribers drawn from the seed. The workload checks every delivery. This class
 * knows what is still owed, which leaves out whatever a publisher took with it when it died.
 */
final class Applications {
  private static final List<String> PATTERNS = List.of("#", "#", "a/#", "b/+", "+/0", "a/1");

  /** Each has a topic of its own. */
  private record Writer(SimNode node, String topic, int priority, Publisher publisher) {
    Publication publication() {
      return publisher.publication();
    }
  }

  private final Dice dice;
  private final Workload load;
  private final List<Writer> writers = new ArrayList<>();
  private final List<Listener> listeners = new ArrayList<>();
  private int topics;

  private final class Listener {
    final SimNode node;
    final String pattern;
    final Subscriber subscriber;
    final Map<String, Long> firstOwed = new HashMap<>();
    final Map<String, Long> next = new HashMap<>();

    Listener(SimNode node, String pattern) {
      this.node = node;
      this.pattern = pattern;
      this.subscriber = load.subscribe(node, pattern);
      subscriber.onMessage(it -> next.put(it.stream().topic(), it.sequence() + 1));
      writers.forEach(it -> firstOwed.put(it.topic(), it.publication().published()));
    }

    boolean reads(Writer writer) {
      return Topics.matches(pattern, writer.topic());
    }

    /** Those in what it was owed. */
    List<Gap> gapsIn(Writer writer) {
      return subscriber.gaps().stream()
          .filter(gap -> gap.stream().topic().equals(writer.topic()))
          .filter(gap -> gap.last() >= firstOwed.getOrDefault(writer.topic(), 0L))
          .toList();
    }

    long placeIn(Writer writer) {
      long place =
          Math.max(
              firstOwed.getOrDefault(writer.topic(), 0L), next.getOrDefault(writer.topic(), 0L));
      return gapsIn(writer).stream().mapToLong(gap -> gap.last() + 1).reduce(place, Math::max);
    }

    @Override
    public String toString() {
      return node + " on " + pattern;
    }
  }

  Applications(Simulation sim, Dice dice) {
    this.dice = dice;
    // A subscriber's estimate of a publisher's clock is early by as long as a query was held up.
    this.load = new Workload(sim).earlyTolerance(Duration.ofSeconds(30));
  }

  /** Starts a publisher that sends at most about this much, over at most this long. */
  void publish(SimNode node, int bytes, Duration within) {
    String topic = dice.pick(List.of("a/", "a/", "b/")) + topics++;
    int priority = dice.between(0, 9);
    int mostBytes = dice.scale(Math.max(1, bytes / 2000), dice.chance(0.2) ? bytes : bytes / 20);
    int count = Math.max(1, bytes / (mostBytes + 10));
    Publisher publisher =
        load.publisher(node, topic)
            .priority(priority)
            .size(dice.chance(0.5) ? 0 : mostBytes, mostBytes)
            .count(count)
            .every(dice.chance(0.4) ? Duration.ZERO : within.dividedBy(count));
    Writer writer = new Writer(node, topic, priority, publisher);
    writers.add(writer);
    node.incarnation().onExit(() -> writers.remove(writer));
  }

  void subscribe(SimNode node) {
    Listener listener = new Listener(node, dice.pick(PATTERNS));
    listeners.add(listener);
    node.incarnation().onExit(() -> listeners.remove(listener));
    if (dice.chance(0.2)) {
      listener.subscriber.pace(dice.millis(1, 500));
    }
  }

  void unsubscribe() {
    if (!listeners.isEmpty()) {
      Listener listener = dice.pick(listeners);
      listeners.remove(listener);
      listener.subscriber.close();
    }
  }

  /** Stalls a subscriber, and returns what resumes it. */
  Runnable stall() {
    return listeners.isEmpty() ? () -> {} : dice.pick(listeners).subscriber.stall()::resume;
  }

  void hurry() {
    listeners.forEach(listener -> listener.subscriber.pace(Duration.ZERO));
  }

  /** Publishes one more message on each stream. */
  void probe() {
    for (Writer it : writers) {
      load.publisher(it.node(), it.topic())
          .priority(it.priority())
          .count(1)
          .ignoringRoom()
          .flatOut();
    }
  }

  void requestConfirmation() {
    for (Writer writer : writers) {
      Incarnation life = writer.node().incarnation();
      life.run(() -> writer.publication().requestConfirmation(life.nowNanos()));
    }
  }

  /** Publishers that have more to send, and subscribers that have more to get. */
  List<String> unfinished() {
    List<String> lines = new ArrayList<>();
    for (Writer writer : writers) {
      if (!writer.publisher().isDone()) {
        lines.add(writer.publisher().toString());
      }
      long published = writer.publication().published();
      for (Listener listener : listeners) {
        if (listener.reads(writer) && listener.placeIn(writer) < published) {
          lines.add(listener + " is at " + listener.placeIn(writer) + ": " + writer.publisher());
        }
      }
    }
    return lines;
  }

  /** Publishers that count the wrong subscribers, or lack an acknowledgement. */
  List<String> misinformed() {
    List<String> lines = new ArrayList<>();
    for (Writer writer : writers) {
      Publication it = writer.publication();
      long readers = listeners.stream().filter(listener -> listener.reads(writer)).count();
      if (it.subscribers() != readers || it.acknowledged() != it.published()) {
        lines.add(
            "%s; %d of %d subscribers are known, and acknowledged %d"
                .formatted(writer.publisher(), it.subscribers(), readers, it.acknowledged()));
      }
    }
    return lines;
  }

  /** What living subscribers missed from living publishers. */
  List<String> losses() {
    List<String> lines = new ArrayList<>();
    for (Writer writer : writers) {
      for (Listener listener : listeners) {
        listener.gapsIn(writer).forEach(gap -> lines.add(listener + " missed " + gap));
      }
    }
    return lines;
  }

  long delivered() {
    return load.report().delivered();
  }
}
