package io.dunlin.sim.scenario;

import io.dunlin.core.base.Counter;
import io.dunlin.core.route.Routing;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.move.Mobility;
import io.dunlin.sim.move.RandomWaypoint;
import io.dunlin.sim.net.Loss;
import io.dunlin.sim.radio.Medium;
import io.dunlin.sim.radio.Radio;
import io.dunlin.sim.workload.DeliveryReport;
import io.dunlin.sim.workload.Latency;
import io.dunlin.sim.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.HdrHistogram.Histogram;

/**
 * A moving radio mesh with a few steady publishers. Unless changed: 50 nodes in 1500 by 300 m, with
 * {@link Radio#dsss} radios, at 0 to 20 m/s with no pause; 5 of them publish 256 bytes every 500 ms
 * for 300 s, and 10 others subscribe to all five.
 *
 * <p>Nodes start and subscribe within the first second. Publishing begins after the warm-up, and
 * the drain follows it. Every run of one seed has the same movement and the same publishing times,
 * whatever carries the messages.
 */
public final class MobileScenario {
  private static final long START_SPREAD_NANOS = 1_000_000_000;

  private final long seed;
  private Routing routing = Routing.ODMRP;
  private Radio radio = Radio.dsss();
  private Loss loss = Loss.NONE;
  private int nodes = 50;
  private double widthMetres = 1500;
  private double heightMetres = 300;
  private double maxSpeed = 20;
  private int publishers = 5;
  private int subscribers = 10;
  private int publishersPerSubscriber = Integer.MAX_VALUE;
  private int payloadBytes = 256;
  private Duration period = Duration.ofMillis(500);
  private Duration warmUp = Duration.ofSeconds(3);
  private Duration duration = Duration.ofMinutes(5);
  private Duration drain = Duration.ofSeconds(10);

  public MobileScenario(long seed) {
    this.seed = seed;
  }

  public MobileScenario routing(Routing choice) {
    routing = choice;
    return this;
  }

  public MobileScenario radio(Radio model) {
    radio = model;
    return this;
  }

  public MobileScenario basicRate(long bitsPerSecond) {
    return radio(radio.withBasicRate(bitsPerSecond));
  }

  /** Random loss on top of range and collisions; none unless set. */
  public MobileScenario loss(Loss model) {
    loss = model;
    return this;
  }

  public MobileScenario field(int nodeCount, double width, double height) {
    nodes = nodeCount;
    widthMetres = width;
    heightMetres = height;
    return this;
  }

  public MobileScenario maxSpeed(double metresPerSecond) {
    maxSpeed = metresPerSecond;
    return this;
  }

  public MobileScenario roles(int publisherCount, int subscriberCount) {
    publishers = publisherCount;
    subscribers = subscriberCount;
    return this;
  }

  /** Has each subscriber read only this many publishers, dealt out in turn. */
  public MobileScenario publishersPerSubscriber(int count) {
    publishersPerSubscriber = count;
    return this;
  }

  public MobileScenario messages(int bytes, Duration every) {
    payloadBytes = bytes;
    period = every;
    return this;
  }

  /** The time from the last node's start to the first message; 3 s unless set. */
  public MobileScenario warmUp(Duration time) {
    warmUp = time;
    return this;
  }

  /** How long publishers publish. */
  public MobileScenario duration(Duration time) {
    duration = time;
    return this;
  }

  /** How long the run goes on after that; 10 s unless set. */
  public MobileScenario drain(Duration time) {
    drain = time;
    return this;
  }

  public ScenarioResult run() {
    return run((simulation, medium, workload) -> {});
  }

  /** Lets a caller add taps, faults or probes to a run that is set up but has not begun. */
  public interface Probe {
    void attach(Simulation simulation, Medium medium, Workload workload);
  }

  /** Runs Dunlin. Of {@link Simulation#allNodes}, publishers come first and subscribers next. */
  public ScenarioResult run(Probe probe) {
    Simulation simulation = new Simulation(seed);
    simulation.defaults().routing(routing);
    Medium medium = simulation.medium(radio).loss(loss);
    Workload workload = new Workload(simulation);
    for (Part part : cast(simulation)) {
      SimNode node = simulation.stoppedNode("n" + part.index());
      medium.join(node, part.track());
      simulation.at(part.start(), () -> startAndSubscribe(node, part.index(), workload));
      if (part.index() < publishers) {
        simulation.at(
            part.firstMessage(),
            () ->
                workload
                    .publisher(node, topic(part.index()))
                    .size(payloadBytes)
                    .count(messagesEach())
                    .every(period));
      }
    }
    probe.attach(simulation, medium, workload);
    simulation.runFor(length());
    Map<Counter, Long> counters = new EnumMap<>(Counter.class);
    for (Counter counter : Counter.values()) {
      counters.put(counter, simulation.count(counter));
    }
    DeliveryReport report = workload.report();
    return new ScenarioResult(
        expected(),
        report.delivered(),
        report.latency(),
        medium.airtime(),
        Collections.unmodifiableMap(counters),
        simulation.fingerprint());
  }

  /** Runs the baseline that no change to Dunlin can move: see {@link BareFlooder}. */
  public ScenarioResult runBareFlooding() {
    Simulation simulation = new Simulation(seed);
    Medium medium = simulation.medium(radio).loss(loss);
    Histogram latencies = Latency.newHistogram();
    for (Part part : cast(simulation)) {
      int index = part.index();
      BareFlooder flooder =
          new BareFlooder(
              simulation.loop(),
              simulation.forkRandom(),
              (publisher, latencyNanos) -> {
                if (reads(index, publisher)) {
                  latencies.recordValue(latencyNanos);
                }
              });
      medium.join(flooder, part.track());
      for (int i = 0; index < publishers && i < messagesEach(); i++) {
        int number = i * publishers + index;
        simulation.at(
            part.firstMessage().plus(period.multipliedBy(i)),
            () -> flooder.publish(index, number, payloadBytes));
      }
    }
    simulation.runFor(length());
    return new ScenarioResult(
        expected(),
        latencies.getTotalCount(),
        Latency.of(latencies),
        medium.airtime(),
        Map.of(),
        0);
  }

  /** The simulated time that a run covers. */
  public Duration length() {
    return warmUp.plusNanos(START_SPREAD_NANOS).plus(duration).plus(drain);
  }

  /** What the seed decides about one node. */
  private record Part(int index, Mobility track, Duration start, Duration firstMessage) {}

  private List<Part> cast(Simulation simulation) {
    if (publishers + subscribers > nodes) {
      throw new IllegalArgumentException(
          nodes
              + " nodes are too few for "
              + publishers
              + " publishers and "
              + subscribers
              + " subscribers");
    }
    SplittableRandom random = simulation.forkRandom();
    RandomWaypoint field =
        new RandomWaypoint(widthMetres, heightMetres, 0, maxSpeed, Duration.ZERO);
    List<Part> parts = new ArrayList<>();
    for (int index = 0; index < nodes; index++) {
      Mobility track = field.track(random.split());
      Duration start = Duration.ofNanos(random.nextLong(START_SPREAD_NANOS));
      long phaseNanos = (long) (random.nextDouble() * period.toNanos());
      parts.add(new Part(index, track, start, warmUp.plusNanos(START_SPREAD_NANOS + phaseNanos)));
    }
    return parts;
  }

  private void startAndSubscribe(SimNode node, int index, Workload workload) {
    node.start();
    if (publishersPerSubscriber >= publishers && reads(index, 0)) {
      workload.subscribe(node, "fleet/+");
      return;
    }
    for (int publisher = 0; publisher < publishers; publisher++) {
      if (reads(index, publisher)) {
        workload.subscribe(node, topic(publisher));
      }
    }
  }

  private boolean reads(int node, int publisher) {
    return node >= publishers
        && node < publishers + subscribers
        && Math.floorMod(publisher - node, publishers) < publishersPerSubscriber;
  }

  private static String topic(int publisher) {
    return "fleet/" + publisher;
  }

  private long messagesEach() {
    return duration.dividedBy(period);
  }

  private long expected() {
    return messagesEach() * subscribers * Math.min(publishers, publishersPerSubscriber);
  }
}
