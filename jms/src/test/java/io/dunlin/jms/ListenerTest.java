package io.dunlin.jms;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Connection;
import jakarta.jms.IllegalStateException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ListenerTest extends TwoNodes {
  private final BlockingQueue<Object> seen = new LinkedBlockingQueue<>();

  @Test
  void section6_2_13_aSessionsListenersRunOneAtATimeAndInOrder() throws Exception {
    AtomicInteger running = new AtomicInteger();
    AtomicInteger overlaps = new AtomicInteger();
    List<List<String>> heard = List.of(new ArrayList<>(), new ArrayList<>());
    String[] texts = IntStream.range(0, 5000).mapToObj(Integer::toString).toArray(String[]::new);
    for (List<String> own : heard) {
      in.createConsumer(topic)
          .setMessageListener(
              listener(
                  message -> {
                    overlaps.addAndGet(running.getAndIncrement());
                    own.add(message.getBody(String.class));
                    running.decrementAndGet();
                    if (own.size() == texts.length) {
                      seen.add(own);
                    }
                  }));
    }
    producer.setDeliveryMode(NON_PERSISTENT);
    send(texts);
    assertThat(List.of(next(seen), next(seen))).containsOnly(List.of(texts));
    assertThat(overlaps).hasValue(0);
  }

  @Test
  void section6_1_4_nothingIsDeliveredWhileStopped() throws Exception {
    receiving.stop();
    in.createConsumer(topic).setMessageListener(seen::add);
    MessageConsumer consumer = receiving.createSession().createConsumer(topic);
    sendAndSettle("a");
    assertThat(consumer.receive(QUIET_MILLIS)).isNull();
    assertThat(seen).isEmpty();
    receiving.start();
    assertThat(texts(consumer, 1)).containsExactly("a");
    assertThat(next(seen)).isInstanceOf(TextMessage.class);
  }

  @Test
  void section6_1_4_aQueueIsNotReadBeforeStart() throws Exception {
    enqueue("a");
    try (Connection stopped = RECEIVERS.createConnection()) {
      stopped.createSession().createConsumer(queue).setMessageListener(seen::add);
      assertThat(stopped.createSession().createConsumer(queue).receive(QUIET_MILLIS)).isNull();
      assertThat(browse(queue)).containsExactly("a");
      assertThat(seen).isEmpty();
      stopped.start();
      assertThat(attempt((Message) next(seen))).isEqualTo("a1");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "stop, TOPIC", "consumer, TOPIC", "session, TOPIC", "connection, TOPIC",
    "stop, QUEUE", "consumer, QUEUE", "session, QUEUE", "connection, QUEUE"
  })
  void section6_1_5_stopAndCloseWaitForAListenerThatKeepsItsSession(String what, Via via)
      throws Exception {
    CountDownLatch release = new CountDownLatch(1);
    MessageConsumer consumer = consumer(in, via);
    consumer.setMessageListener(
        listener(
            message -> {
              seen.add("entered");
              release.await();
              seen.add(outcome(() -> in.createProducer(in.createTopic("late")).send(message)));
            }));
    send("a", "b");
    next(seen);
    Map<String, Step> steps =
        Map.of(
            "stop",
            receiving::stop,
            "consumer",
            consumer::close,
            "session",
            in::close,
            "connection",
            receiving::close);
    CompletableFuture<Class<?>> ended = blocking(steps.get(what));
    assertThat(ended).isNotDone();
    release.countDown();
    assertThat(ended.join()).isEqualTo(Void.class);
    assertThat(seen.poll()).isEqualTo(Void.class);
    assertThat(seen.poll(QUIET_MILLIS, TimeUnit.MILLISECONDS)).isNull();
    if (via == Via.QUEUE) {
      sending.start();
      assertThat(attempts(out.createConsumer(queue), 1)).containsExactly("b1");
    }
  }

  @Test
  void aListenerMayCloseItsConsumerButNotItsSession() throws Exception {
    MessageConsumer consumer = in.createConsumer(topic);
    consumer.setMessageListener(
        message ->
            seen.add(
                Stream.<Step>of(receiving::stop, receiving::close, in::close, consumer::close)
                    .map(TwoNodes::outcome)
                    .toList()));
    send("a");
    Class<?> refused = IllegalStateException.class;
    assertThat(next(seen)).isEqualTo(List.of(refused, refused, refused, Void.class));
  }

  @ParameterizedTest
  @CsvSource({
    "1, TOPIC, bad1 bad2* bad3* bad4* bad5* bad6* bad7* bad8* bad9* bad10* good1",
    "2, TOPIC, bad1 good1",
    "0, TOPIC, bad1 good1",
    "1, QUEUE, bad1 bad2* bad3* bad4* bad5* bad6* bad7* bad8* bad9* bad10* good1",
    "3, SHARED_DURABLE, bad1 bad2* bad3* bad4* bad5* bad6* bad7* bad8* bad9* bad10* good1",
    "2, QUEUE, bad1 good1",
    "0, QUEUE, bad1 good1"
  })
  void section8_7_whatAThrowDoesDependsOnTheMode(int mode, Via via, String expected)
      throws Exception {
    consumer(receiving.createSession(mode), via)
        .setMessageListener(
            listener(
                message -> {
                  seen.add(attempt(message));
                  if (message.getBody(String.class).equals("bad")) {
                    throw new IOException("as planned");
                  }
                }));
    send("bad", "good");
    for (String attempt : expected.split(" ", -1)) {
      assertThat(next(seen)).isEqualTo(attempt);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"TOPIC", "QUEUE"})
  void aListenerCanRecoverItsOwnMessageUnderAutomaticAcknowledgement(Via via) throws Exception {
    consumer(in, via)
        .setMessageListener(
            listener(
                message -> {
                  seen.add(attempt(message));
                  if (attempt(message).equals("b1")) {
                    in.recover();
                  }
                }));
    send("a", "b", "c");
    assertThat(List.of(next(seen), next(seen), next(seen), next(seen)))
        .containsExactly("a1", "b1", "b2*", "c1");
  }

  @ParameterizedTest
  @EnumSource(names = {"TOPIC", "QUEUE"})
  void aListenerCanRollBackItsOwnMessage(Via via) throws Exception {
    Session session = receiving.createSession(SESSION_TRANSACTED);
    consumer(session, via)
        .setMessageListener(
            listener(
                message -> {
                  seen.add(attempt(message));
                  if (message.getJMSRedelivered()) {
                    session.commit();
                  } else {
                    session.rollback();
                  }
                }));
    send("a", "b");
    assertThat(List.of(next(seen), next(seen), next(seen), next(seen)))
        .containsExactly("a1", "a2*", "b1", "b2*");
  }

  @Test
  void aConsumerCanGoBackToReceiving() throws Exception {
    MessageConsumer consumer = in.createConsumer(topic);
    consumer.setMessageListener(seen::add);
    assertThat(outcome(consumer::receiveNoWait)).isEqualTo(IllegalStateException.class);
    consumer.setMessageListener(null);
    send("a");
    assertThat(texts(consumer, 1)).containsExactly("a");
    consumer.setMessageListener(seen::add);
    send("b");
    assertThat(attempt((Message) next(seen))).isEqualTo("b1");
  }

  @ParameterizedTest
  @EnumSource(names = {"TOPIC", "QUEUE"})
  void section6_1_8_closingEndsABlockedReceiveWithNull(Via via) throws Exception {
    MessageConsumer consumer = consumer(in, via);
    CompletableFuture<Class<?>> received =
        blocking(() -> seen.add(Optional.ofNullable(consumer.receive())));
    receiving.close();
    assertThat(received.join()).isEqualTo(Void.class);
    assertThat(seen).containsExactly(Optional.empty());
  }
}
