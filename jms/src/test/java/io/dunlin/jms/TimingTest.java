package io.dunlin.jms;

import static jakarta.jms.DeliveryMode.PERSISTENT;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Priority, expiry and delay. Sleeps here only let a known age pass; nothing has to be quick. */
class TimingTest extends TwoNodes {
  @Test
  void urgentMessagesOvertakeABacklog() throws JMSException {
    MessageConsumer consumer = in.createConsumer(topic);
    for (int priority : new int[] {1, 9, 5, 0}) {
      producer.setPriority(priority);
      sendAndSettle(priority + "a", priority + "b");
    }
    assertThat(texts(consumer, 6)).containsExactly("9a", "9b", "5a", "5b", "1a", "1b");
  }

  @Test
  void aMessageExpiresInAQueue() throws Exception {
    out.createProducer(queue).send(out.createTextMessage("stale"), PERSISTENT, 4, 50);
    Message sent = out.createTextMessage("fresh");
    out.createProducer(queue).send(sent, PERSISTENT, 4, Long.MAX_VALUE);
    Thread.sleep(60);
    assertThat(browse(queue)).containsExactly("fresh");
    assertThat(next(in.createConsumer(queue)).getJMSExpiration())
        .isEqualTo(sent.getJMSExpiration());
  }

  @Test
  void aMessageExpiresWhileItWaits() throws Exception {
    MessageConsumer consumer = in.createConsumer(topic);
    producer.send(out.createTextMessage("stale"), DeliveryMode.PERSISTENT, 4, 50);
    producer.setTimeToLive(Long.MAX_VALUE);
    sendAndSettle("fresh");
    Thread.sleep(60);
    assertThat(texts(consumer, 1)).containsExactly("fresh");
  }

  @ParameterizedTest
  @EnumSource(names = {"TOPIC", "QUEUE", "SHARED_DURABLE"})
  void section7_8_timeToLiveCountsFromTheSendNotTheCommit(Via via) throws Exception {
    MessageConsumer consumer = consumer(in, via);
    Session session = sending.createSession(SESSION_TRANSACTED);
    session
        .createProducer(producer.getDestination())
        .send(session.createTextMessage("stale"), DeliveryMode.PERSISTENT, 4, 100);
    Thread.sleep(110);
    session.commit();
    send("fresh");
    assertThat(texts(consumer, 1)).containsExactly("fresh");
  }

  @ParameterizedTest
  @EnumSource(names = {"TOPIC", "QUEUE"})
  void delayedMessagesComeNoEarlierAndInOrderAfterTheirSenderHasClosed(Via via) throws Exception {
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    consumer(in, via)
        .setMessageListener(
            listener(
                message -> {
                  boolean early = System.currentTimeMillis() < message.getJMSDeliveryTime();
                  long delay = message.getJMSDeliveryTime() - message.getJMSTimestamp();
                  heard.add(early ? "early" : message.getBody(String.class) + "+" + delay);
                }));
    producer.setDeliveryDelay(300);
    send(IntStream.range(0, 200).mapToObj(Integer::toString).toArray(String[]::new));
    sending.close();
    for (int i = 0; i < 200; i++) {
      assertThat(next(heard)).isEqualTo(i + "+300");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"TOPIC", "QUEUE", "SHARED_DURABLE"})
  void aBlockedReceiveWakesWhenAMessageFallsDue(Via via) throws JMSException {
    MessageConsumer consumer = consumer(in, via);
    producer.setDeliveryDelay(100);
    send("due");
    assertThat(consumer.receive().getJMSDeliveryTime())
        .isLessThanOrEqualTo(System.currentTimeMillis());
  }

  @ParameterizedTest
  @EnumSource(names = {"TOPIC", "QUEUE", "SHARED_DURABLE"})
  void aDelayedMessageHoldsNoOtherBack(Via via) throws JMSException {
    MessageConsumer consumer = consumer(in, via);
    producer.setDeliveryDelay(3_600_000);
    send("later");
    producer.setDeliveryDelay(0);
    send("now");
    assertThat(texts(consumer, 1)).containsExactly("now");
    assertThat(consumer.receiveNoWait()).isNull();
  }

  @ParameterizedTest
  @EnumSource(names = {"TOPIC", "QUEUE", "SHARED_DURABLE"})
  void section7_9_delayCountsFromTheSendNotTheCommit(Via via) throws Exception {
    MessageConsumer consumer = consumer(in, via);
    Session session = sending.createSession(SESSION_TRANSACTED);
    MessageProducer transacted = session.createProducer(producer.getDestination());
    transacted.setDeliveryDelay(300);
    Message sent = session.createTextMessage("due");
    sent.setIntProperty("kept", 1);
    transacted.send(sent);
    Thread.sleep(310);
    session.commit();
    send("after");
    Message message = next(consumer);
    assertThat(message.getJMSMessageID()).isEqualTo(sent.getJMSMessageID());
    assertThat(message.getJMSDeliveryTime()).isEqualTo(sent.getJMSDeliveryTime());
    assertThat(message.getIntProperty("kept")).isEqualTo(1);
  }
}
