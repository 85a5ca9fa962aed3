package io.dunlin.bench.queues;

import io.dunlin.bench.queues.Load.Kind;
import io.dunlin.bench.worker.Payload;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** A load's sending threads, each with its own session and its own sequence. */
final class Producers {
  static final String DESTINATION = "bench";

  private final Load load;
  private final ExecutorService threads;
  private final List<Sender> senders = new ArrayList<>();

  Producers(Provider provider, Connection connection, Load load) throws JMSException {
    this.load = load;
    threads = Executors.newFixedThreadPool(load.threads());
    for (int thread = 0; thread < load.threads(); thread++) {
      senders.add(new Sender(provider, connection, thread));
    }
  }

  /** Sends flat out until this time, or until each thread has sent this many. Returns the count. */
  long send(long untilNanos, long mostEach) throws InterruptedException, ExecutionException {
    List<Callable<Long>> tasks = new ArrayList<>();
    senders.forEach(sender -> tasks.add(() -> sender.send(untilNanos, mostEach)));
    long sent = 0;
    for (Future<Long> task : threads.invokeAll(tasks)) {
      sent += task.get();
    }
    return sent;
  }

  private final class Sender {
    private final Session session;
    private final MessageProducer producer;
    private final Payload payload = new Payload(load.messageBytes());
    private long sequence;

    Sender(Provider provider, Connection connection, int thread) throws JMSException {
      sequence = Inspector.firstSequence(thread);
      session =
          connection.createSession(
              load.batch() > 1 ? Session.SESSION_TRANSACTED : Session.AUTO_ACKNOWLEDGE);
      producer =
          session.createProducer(
              load.isTopic() ? session.createTopic(DESTINATION) : session.createQueue(DESTINATION));
      producer.setDeliveryMode(
          load.kind() == Kind.NONPERSISTENT
              ? DeliveryMode.NON_PERSISTENT
              : DeliveryMode.PERSISTENT);
      producer.setDisableMessageID(!provider.stampsMessages());
      producer.setDisableMessageTimestamp(!provider.stampsMessages());
    }

    long send(long untilNanos, long most) throws JMSException {
      long first = sequence;
      while (sequence - first < most && System.nanoTime() - untilNanos < 0) {
        for (int i = 0; i < load.batch(); i++) {
          BytesMessage message = session.createBytesMessage();
          message.writeBytes(payload.stamp(sequence++, 0));
          producer.send(message);
        }
        if (load.batch() > 1) {
          session.commit();
        }
      }
      return sequence - first;
    }
  }
}
