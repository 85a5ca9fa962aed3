package io.dunlin.examples.crash;

import io.dunlin.jms.DunlinConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads what the workers' transactions sent. It is never killed, and reads only once the kills are
 * over, so until then the workers have a backlog to keep and to hand over.
 */
final class Auditor implements AutoCloseable {
  private static final int BATCH = 1_000;
  private static final long RECEIVE_MILLIS = 100;

  private final DunlinConnectionFactory factory;
  private final JMSContext context;
  private final JMSConsumer entries;
  private final JMSConsumer results;
  private final List<String> lines = new ArrayList<>();

  Auditor(Path dataDir) {
    factory =
        new DunlinConnectionFactory(
            "dunlin://" + Member.MESH + "?name=auditor&data-dir=" + dataDir);
    context = factory.createContext(JMSContext.CLIENT_ACKNOWLEDGE);
    context.setClientID("auditor");
    entries = context.createDurableConsumer(context.createTopic(History.LEDGER), "audit");
    results = context.createConsumer(context.createQueue(History.RESULTS));
  }

  /** Takes all that is waiting, and returns a line for each message acknowledged so far. */
  List<String> read() throws JMSException {
    drain(entries, History.ENTRY);
    drain(results, History.RESULT);
    return lines;
  }

  private void drain(JMSConsumer consumer, String word) throws JMSException {
    int unacknowledged = 0;
    for (Message message; (message = consumer.receive(RECEIVE_MILLIS)) != null; ) {
      lines.add(word + " " + message.getBody(String.class));
      if (++unacknowledged % BATCH == 0) {
        context.acknowledge();
      }
    }
    context.acknowledge();
  }

  @Override
  public void close() {
    factory.close();
  }
}
