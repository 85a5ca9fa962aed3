package io.dunlin.bench.queues;

import io.dunlin.bench.queues.Client.Order;
import io.dunlin.bench.queues.Rig.Answer;
import io.dunlin.bench.queues.Rig.Handle;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A trial: rounds in which the producer sends flat out, and the consumer then has it all. */
final class Rounds {
  record Plan(Duration warmUp, Duration round, int rounds) {}

  /**
   * What one round measured.
   *
   * @param barePerSecond the disk's own syncs, just before; NaN unless the load is bound by them
   */
  record Round(double perSecond, double cpuMicrosPerMessage, double barePerSecond) {}

  private final Plan plan;
  private final boolean sendsOnly;
  private final Handle producer;
  private final Handle consumer;
  private long sent;

  private Rounds(Rig rig, Load load, Plan plan) {
    this.plan = plan;
    sendsOnly = load.kind() == Load.Kind.SEND;
    producer = rig.startProducer();
    consumer = rig.startConsumer();
  }

  static List<Round> run(Rig rig, Load load, Plan plan) throws IOException {
    Rounds trial = new Rounds(rig, load, plan);
    boolean besideDisk = trial.sendsOnly && load.threads() == 1;
    List<Round> rounds = new ArrayList<>();
    try (BareDisk disk = besideDisk ? new BareDisk(rig.folder, load.messageBytes()) : null) {
      trial.warmUp();
      while (rounds.size() < plan.rounds()) {
        rounds.add(
            trial.round(
                disk == null ? Double.NaN : disk.syncsPerSecond(plan.round().dividedBy(2))));
      }
    }
    trial.finish();
    return rounds;
  }

  private void warmUp() {
    if (!sendsOnly) {
      consumer.ask(Order.LISTEN, 0);
    }
    for (long began = System.nanoTime(); System.nanoTime() - began < plan.warmUp().toNanos(); ) {
      round(Double.NaN);
    }
  }

  private Round round(double barePerSecond) {
    Duration cpuBefore = cpuTime();
    Answer sending = producer.ask(Order.SEND_FOR, plan.round().toNanos());
    sent += sending.count();
    long endedNanos = (sendsOnly ? sending : consumer.ask(Order.AWAIT, sent)).endedNanos();
    return new Round(
        sending.count() * 1e9 / (endedNanos - sending.beganNanos()),
        cpuTime().minus(cpuBefore).toNanos() / 1e3 / sending.count(),
        barePerSecond);
  }

  private void finish() {
    if (sendsOnly) {
      consumer.ask(Order.LISTEN, 0);
      consumer.ask(Order.AWAIT, sent);
    }
    consumer.ask(Order.STOP_LISTENING, 0);
    consumer.ask(Order.AWAIT, sent);
    consumer.end();
    producer.end();
  }

  private Duration cpuTime() {
    return producer.program.cpuTime().plus(consumer.program.cpuTime());
  }
}
