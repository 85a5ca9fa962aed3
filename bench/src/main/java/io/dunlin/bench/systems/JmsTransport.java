package io.dunlin.bench.systems;

import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;

/** The same JMS calls for every provider: non-persistent bytes messages, and a listener. */
final class JmsTransport implements Transport {
  private final Connection connection;
  private final AutoCloseable provider;
  private final boolean stampMessages;
  private final byte[] received;

  /**
   * Connects.
   *
   * @param provider closed after the connection
   * @param stampMessages false to spare the provider making message ids and timestamps
   */
  JmsTransport(ConnectionFactory factory, AutoCloseable provider, Seat seat, boolean stampMessages)
      throws JMSException {
    this.provider = provider;
    this.stampMessages = stampMessages;
    // One byte spare, so that a message that grew is seen to have.
    received = new byte[seat.benchCase().messageBytes() + 1];
    connection = factory.createConnection();
    connection.setExceptionListener(e -> System.err.println("JMS: " + e));
    connection.start();
  }

  @Override
  public Sender sender(Topic topic) throws JMSException {
    Session session = connection.createSession(Session.AUTO_ACKNOWLEDGE);
    MessageProducer producer = session.createProducer(session.createTopic(topic.name()));
    producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
    producer.setDisableMessageID(!stampMessages);
    producer.setDisableMessageTimestamp(!stampMessages);
    return bytes -> {
      BytesMessage message = session.createBytesMessage();
      message.writeBytes(bytes);
      producer.send(message);
    };
  }

  @Override
  public void subscribe(Topic topic, Receiver receiver) throws JMSException {
    Session session = connection.createSession(Session.AUTO_ACKNOWLEDGE);
    session
        .createConsumer(session.createTopic(topic.name()))
        .setMessageListener(
            message -> {
              try {
                receiver.onMessage(received, 0, ((BytesMessage) message).readBytes(received));
              } catch (JMSException e) {
                throw new IllegalStateException(e);
              }
            });
  }

  @Override
  public void close() {
    try (provider) {
      connection.close();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
