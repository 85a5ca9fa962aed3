package io.dunlin.bench.queues;

import io.dunlin.bench.queues.Client.Order;
import io.dunlin.bench.queues.Rig.Handle;
import io.dunlin.bench.queues.Rounds.Round;
import java.time.Duration;

/** A trial in which a durable subscriber exits, misses many messages, and is started again. */
final class CatchUp {
  private static final int MESSAGES = 320_000;

  private CatchUp() {}

  static Round run(Rig rig, Load load) {
    Handle producer = rig.startProducer();
    Handle leaver = rig.startConsumer();
    leaver.ask(Order.LISTEN, 0);
    leaver.ask(Order.STOP_LISTENING, 0);
    leaver.end();
    long sent = producer.ask(Order.SEND_COUNT, MESSAGES / load.threads()).count();

    Duration cpuBefore = producer.program.cpuTime();
    long beganNanos = System.nanoTime();
    Handle consumer = rig.startConsumer();
    consumer.ask(Order.LISTEN, 0);
    long endedNanos = consumer.ask(Order.AWAIT, sent).endedNanos();
    Duration cpu = producer.program.cpuTime().minus(cpuBefore).plus(consumer.program.cpuTime());

    consumer.ask(Order.STOP_LISTENING, 0);
    consumer.ask(Order.AWAIT, sent);
    consumer.end();
    producer.end();
    return new Round(
        sent * 1e9 / (endedNanos - beganNanos), cpu.toNanos() / 1e3 / sent, Double.NaN);
  }
}
