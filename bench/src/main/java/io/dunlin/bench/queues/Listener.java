package io.dunlin.bench.queues;

import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;

/** A load's one consumer. */
final class Listener {
  private final Session session;
  private final Inspector inspector;
  private final int batch;
  private final byte[] body;
  private int uncommitted;

  Listener(Provider provider, Connection connection, Load load, Inspector inspector)
      throws JMSException {
    this.inspector = inspector;
    batch = load.batch();
    // One byte spare, so that a message that grew is seen to have.
    body = new byte[load.messageBytes() + 1];
    session =
        connection.createSession(
            batch > 1 ? Session.SESSION_TRANSACTED : provider.acknowledgeMode());
    MessageConsumer consumer =
        load.isTopic()
            ? session.createDurableConsumer(session.createTopic(Producers.DESTINATION), "bench")
            : session.createConsumer(session.createQueue(Producers.DESTINATION));
    consumer.setMessageListener(this::onMessage);
  }

  private void onMessage(Message message) {
    try {
      inspector.check(body, ((BytesMessage) message).readBytes(body));
      if (++uncommitted == batch) {
        if (batch > 1) {
          session.commit();
        }
        inspector.count(batch);
        uncommitted = 0;
      }
    } catch (JMSException e) {
      inspector.fail(e.toString());
    }
  }

  void close() throws JMSException {
    session.close();
  }
}
