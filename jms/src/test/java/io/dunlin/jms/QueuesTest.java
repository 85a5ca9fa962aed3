package io.dunlin.jms;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.DeliveryMode.PERSISTENT;
import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.Connection;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueRequestor;
import jakarta.jms.QueueSession;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueuesTest extends TwoNodes {
  @Test
  void section4_1_8_aQueueHoldsMessagesWithNoConsumerAndAfterTheSenderHasClosed()
      throws JMSException {
    enqueue("a");
    producer.setDeliveryMode(NON_PERSISTENT);
    send("b");
    sending.close();
    MessageConsumer consumer = in.createConsumer(queue);
    Message first = next(consumer);
    Message second = next(consumer);
    assertThat(List.of(attempt(first), attempt(second))).containsExactly("a1", "b1");
    assertThat(List.of(first.getJMSDeliveryMode(), second.getJMSDeliveryMode()))
        .containsExactly(PERSISTENT, NON_PERSISTENT);
    assertThat(first.getJMSDestination()).isEqualTo(queue).isNotEqualTo(topic);
    assertThat(consumer.receiveNoWait()).isNull();
  }

  @Test
  void section4_1_2_eachMessageGoesToOneConsumer() throws Exception {
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    CountDownLatch bothBusy = new CountDownLatch(2);
    sending.start();
    for (Connection connection : List.of(sending, receiving)) {
      AtomicInteger own = new AtomicInteger();
      connection
          .createSession()
          .createConsumer(queue)
          .setMessageListener(
              listener(
                  message -> {
                    if (own.getAndIncrement() == 0) {
                      bothBusy.countDown();
                      bothBusy.await();
                    }
                    heard.add(message.getBody(String.class));
                  }));
    }
    String[] texts = numbers(200);
    enqueue(texts);
    List<String> all = new ArrayList<>();
    while (all.size() < texts.length) {
      all.add(next(heard));
    }
    assertThat(all).containsExactlyInAnyOrder(texts);
    assertThat(heard.poll(QUIET_MILLIS, TimeUnit.MILLISECONDS)).isNull();
  }

  @Test
  void section4_1_2_unselectedMessagesStay() throws JMSException {
    producer = out.createProducer(queue);
    for (int n = 0; n < 4; n++) {
      Message message = out.createTextMessage("m" + n);
      message.setBooleanProperty("odd", n % 2 == 1);
      producer.send(message);
    }
    MessageConsumer odd = in.createConsumer(queue, "odd");
    assertThat(texts(odd, 2)).containsExactly("m1", "m3");
    assertThat(odd.receiveNoWait()).isNull();
    assertThat(attempts(in.createConsumer(queue), 2)).containsExactly("m01", "m21");
  }

  @ParameterizedTest
  @EnumSource
  void section6_2_9_orderHoldsForASessionAndDestination(Via via) throws JMSException {
    MessageConsumer consumer = consumer(in, via);
    String[] texts = numbers(100);
    MessageProducer second = out.createProducer(producer.getDestination());
    for (int i = 0; i < texts.length; i++) {
      (i % 3 == 0 ? second : producer).send(out.createTextMessage(texts[i]));
    }
    assertThat(texts(consumer, texts.length)).containsExactly(texts);
  }

  @Test
  void section6_2_9_urgentMessagesOvertakeABacklog() throws JMSException {
    producer = out.createProducer(queue);
    for (int priority : new int[] {1, 9, 5}) {
      producer.setPriority(priority);
      send(priority + "a", priority + "b");
    }
    MessageConsumer consumer = in.createConsumer(queue);
    assertThat(next(consumer).getJMSPriority()).isEqualTo(9);
    assertThat(texts(consumer, 5)).containsExactly("9b", "5a", "5b", "1a", "1b");
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, 1})
  void aConsumerForEachCallMissesNothingHoweverBriefItsWait(long timeoutMillis)
      throws JMSException {
    enqueue("a", "b", "c");
    List<String> got = new ArrayList<>();
    for (int call = 0; call < 4; call++) {
      try (JMSContext context = RECEIVERS.createContext()) {
        JMSConsumer consumer = context.createConsumer(queue);
        Message message =
            timeoutMillis < 0 ? consumer.receiveNoWait() : consumer.receive(timeoutMillis);
        got.add(message == null ? "none" : attempt(message));
      }
    }
    assertThat(got).containsExactly("a1", "b1", "c1", "none");
  }

  @Test
  void receiveNoWaitDrainsAQueue() throws JMSException {
    String[] texts = numbers(50);
    enqueue(texts);
    MessageConsumer consumer = in.createConsumer(queue);
    List<String> got = new ArrayList<>();
    for (Message next = consumer.receiveNoWait(); next != null; next = consumer.receiveNoWait()) {
      got.add(next.getBody(String.class));
    }
    assertThat(got).containsExactly(texts);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStoppedOrIdleConsumerKeepsNothingFromAnother(boolean stop) throws JMSException {
    String[] texts = numbers(20);
    enqueue(texts);
    texts(in.createConsumer(queue), 10);
    if (stop) {
      receiving.stop();
    }
    sending.start();
    assertThat(attempts(out.createConsumer(queue), 10))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(texts).skip(10).map(text -> text + 1).toList());
  }

  @Test
  void aRequestorGetsItsReplies() throws JMSException {
    MessageProducer replies = in.createProducer(null);
    in.createConsumer(queue)
        .setMessageListener(
            listener(
                request ->
                    replies.send(
                        (TemporaryQueue) request.getJMSReplyTo(),
                        in.createTextMessage(request.getBody(String.class) + "!"))));
    try (QueueConnection connection = SENDERS.createQueueConnection()) {
      QueueSession session = connection.createQueueSession(false, AUTO_ACKNOWLEDGE);
      connection.start();
      QueueRequestor requestor = new QueueRequestor(session, queue);
      for (String text : List.of("a", "b")) {
        assertThat(requestor.request(session.createTextMessage(text)).getBody(String.class))
            .isEqualTo(text + "!");
      }
      requestor.close();
    }
  }

  @Test
  void section6_2_2_aTemporaryQueueBelongsToItsConnection() throws JMSException {
    TemporaryQueue temporary = in.createTemporaryQueue();
    assertThat(outcome(() -> out.createConsumer(temporary)))
        .isEqualTo(InvalidDestinationException.class);
    MessageProducer toTemporary = out.createProducer(temporary);
    toTemporary.send(out.createMessage());
    MessageConsumer consumer = receiving.createSession().createConsumer(temporary);
    assertThat(next(consumer).getJMSDestination())
        .isInstanceOf(TemporaryQueue.class)
        .isEqualTo(temporary);
    assertThatThrownBy(temporary::delete).hasMessageContaining("consumers");
    consumer.close();
    temporary.delete();
    temporary.delete();
    assertThat(outcome(() -> toTemporary.send(out.createMessage())))
        .isEqualTo(InvalidDestinationException.class);
    assertThat(outcome(() -> in.createConsumer(temporary)))
        .isEqualTo(InvalidDestinationException.class);

    TemporaryQueue another = in.createTemporaryQueue();
    receiving.close();
    assertThat(outcome(() -> out.createProducer(another)))
        .isEqualTo(InvalidDestinationException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"jobs/#", "a\nb"})
  void aBadNameIsRefusedAtOnceEvenInATransaction(String name) throws JMSException {
    Session session = sending.createSession(SESSION_TRANSACTED);
    Queue bad = session.createQueue(name);
    assertThat(
            Stream.<Step>of(
                    () -> session.createProducer(bad),
                    () -> session.createProducer(null).send(bad, session.createMessage()),
                    () -> session.createConsumer(bad),
                    () -> session.createBrowser(bad))
                .<Object>map(TwoNodes::outcome))
        .containsOnly(InvalidDestinationException.class);
  }

  @Test
  void aFullQueueRefusesASendAndKeepsWhatItHas() throws JMSException {
    try (DunlinConnectionFactory small = new DunlinConnectionFactory(url("quota") + "&quota=1MB")) {
      Connection connection = small.createConnection();
      Session plain = connection.createSession();
      Step send =
          () -> plain.createProducer(queue).send(plain.createTextMessage("x".repeat(600_000)));
      assertThat(outcome(send)).isEqualTo(Void.class);
      assertThat(outcome(send)).isEqualTo(ResourceAllocationException.class);

      Session session = connection.createSession(SESSION_TRANSACTED);
      session.createProducer(queue).send(session.createTextMessage("y".repeat(600_000)));
      assertThat(outcome(session::commit)).isEqualTo(ResourceAllocationException.class);
      try (MessageConsumer consumer = in.createConsumer(queue)) {
        assertThat(texts(consumer, 1).get(0)).startsWith("x");
      }
      session.commit();
      assertThat(texts(in.createConsumer(queue), 1).get(0)).startsWith("y");
    }
  }
}
