package io.dunlin.sim.swarm;

import io.dunlin.sim.SimNode;
import io.dunlin.sim.queue.Channel;
import io.dunlin.sim.queue.Channel.Kind;
import io.dunlin.sim.queue.Filter;
import io.dunlin.sim.queue.Mix;
import io.dunlin.sim.queue.QueueWorkload;
import io.dunlin.sim.queue.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The applications of one queue swarm, drawn from its seed. */
final class QueueUsers {
  private static final String JOBS = "jobs";
  private static final String RESULTS = "results";
  private static final String NEWS = "news";

  private final Dice dice;
  private final QueueWorkload load;
  private final List<SimNode> nodes;
  private final Duration storm;
  private final int bytesPerProducer;
  private final List<Worker> subscribers = new ArrayList<>();
  private final List<String> log = new ArrayList<>();

  QueueUsers(Dice dice, QueueWorkload load, List<SimNode> nodes, Duration storm, int bytes) {
    this.dice = dice;
    this.load = load;
    this.nodes = nodes;
    this.storm = storm;
    bytesPerProducer = bytes;
    boolean topics = dice.chance(0.55);
    boolean queues = !topics || dice.chance(0.6);
    for (int i = dice.between(1, 3); i > 0; i--) {
      produce(queues, topics);
    }
    if (queues) {
      consume(Channel.queue(JOBS), true);
    }
    for (int i = topics ? dice.between(1, 3) : 0; i > 0; i--) {
      subscribe(i);
    }
    consume(Channel.queue(RESULTS), false);
    for (String destination : List.of(JOBS, RESULTS, NEWS)) {
      load.worker(dice.pick(nodes), Channel.deadLettersOf(destination)).commits(1);
    }
  }

  void moveSubscriber() {
    if (!subscribers.isEmpty()) {
      dice.pick(subscribers).moveTo(dice.pick(nodes));
    }
  }

  void unsubscribe() {
    if (!subscribers.isEmpty()) {
      Channel channel = dice.pick(subscribers).channel();
      if (channel.kind() != Kind.SHARED) {
        subscribers.stream()
            .filter(it -> it.channel().equals(channel))
            .forEach(Worker::unsubscribe);
      }
    }
  }

  private void produce(boolean queues, boolean topics) {
    int count = dice.scale(10, 200);
    int burst = dice.scale(1, 40);
    List<Mix> mixes = new ArrayList<>();
    if (queues) {
      mixes.add(vary(Mix.toQueue(JOBS), count));
    }
    if (topics) {
      mixes.add(vary(Mix.toTopic(NEWS), count));
    }
    SimNode node = dice.pick(nodes);
    load.producer(node, mixes.toArray(Mix[]::new))
        .count(count)
        .bursts(burst)
        .transactions(dice.chance(0.3) ? dice.between(2, 4) : 1)
        .every(storm.multipliedBy(1 + burst).dividedBy(2L * Math.max(count, 2 * burst)));
    log.add("producer on " + node);
  }

  private Mix vary(Mix mix, int count) {
    return mix.nonPersistent(sometimes(0.6))
        .priorities(dice.chance(0.4) ? List.of(0, 4, 9) : List.of(4))
        .delayed(sometimes(0.3), dice.millis(100, 15_000))
        .perishable(sometimes(0.4), dice.millis(500, 20_000))
        .poison(sometimes(0.05))
        .mostBytes(dice.scale(8, Math.max(16, Math.min(100_000, 8 * bytesPerProducer / count))));
  }

  private void consume(Channel queue, boolean forwarding) {
    if (dice.chance(0.25)) {
      work(queue, forwarding).filter(Filter.EVEN);
      work(queue, forwarding).filter(Filter.ODD);
    } else {
      work(queue, forwarding);
    }
    for (int i = dice.chance(0.5) ? 0 : dice.between(1, 2); i > 0; i--) {
      work(queue, forwarding).filter(dice.pick(List.of(Filter.values())));
    }
  }

  private void subscribe(int number) {
    Kind kind = dice.pick(List.of(Kind.DURABLE, Kind.DURABLE, Kind.SHARED_DURABLE, Kind.SHARED));
    Filter filter = dice.chance(0.3) ? Filter.ODD : Filter.ALL;
    Channel channel = new Channel(kind, kind + "-" + number, NEWS, filter);
    for (int i = kind == Kind.DURABLE ? 1 : dice.between(1, 3); i > 0; i--) {
      subscribers.add(work(channel, true));
    }
  }

  private Worker work(Channel channel, boolean forwarding) {
    SimNode node = dice.pick(nodes);
    Worker worker =
        load.worker(node, channel)
            .work(dice.millis(1, 400))
            .fails(sometimes(0.2))
            .putsBack(sometimes(0.2))
            .reopens(sometimes(0.15))
            .stalls(sometimes(0.03), dice.millis(1000, 12_000));
    int mostInCommit = dice.pick(List.of(0, 1, 1, 3, 3, 8));
    worker.commits(mostInCommit);
    if (forwarding && mostInCommit > 0 && dice.chance(0.6)) {
      Mix result = Mix.toQueue(RESULTS);
      worker.forwards(dice.chance(0.3) ? List.of(result, result) : List.of(result));
    }
    log.add("%s on %s by %d".formatted(channel, node, mostInCommit));
    return worker;
  }

  /** Mostly none, and otherwise a share up to this. */
  private double sometimes(double most) {
    return dice.chance(0.35) ? dice.upTo(most) : 0;
  }

  @Override
  public String toString() {
    return String.join("; ", log);
  }
}
