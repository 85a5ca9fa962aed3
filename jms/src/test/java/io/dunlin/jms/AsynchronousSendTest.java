package io.dunlin.jms;

import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.jms.internal.client.Crashes;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class AsynchronousSendTest extends TwoNodes {
  private final BlockingQueue<Object> seen = new LinkedBlockingQueue<>();

  @ParameterizedTest
  @EnumSource(names = {"TOPIC", "QUEUE"})
  void section7_3_callbacksRunInOrderOffTheSendersThread(Via via) throws Exception {
    MessageConsumer consumer = consumer(in, via);
    Thread sender = Thread.currentThread();
    CompletionListener noting =
        completion(
            message ->
                seen.add(
                    Thread.currentThread().equals(sender)
                        ? "inline"
                        : message.getBody(String.class)));
    List<String> texts = IntStream.range(0, 500).mapToObj(Integer::toString).toList();
    for (String text : texts) {
      producer.send(out.createTextMessage(text), noting);
    }
    producer.close();
    assertThat(List.copyOf(seen)).isEqualTo(texts);
    assertThat(texts(consumer, texts.size())).isEqualTo(texts);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4})
  void section7_3_commitRollbackAndCloseWaitForACallbackWhichMayNotCallThem(int index)
      throws Exception {
    Session session = sending.createSession(SESSION_TRANSACTED);
    MessageProducer transacted = session.createProducer(topic);
    Step step =
        List.<Step>of(
                session::commit,
                session::rollback,
                transacted::close,
                session::close,
                sending::close)
            .get(index);
    CountDownLatch release = new CountDownLatch(1);
    transacted.send(
        session.createMessage(),
        completion(
            message -> {
              seen.add(outcome(step));
              release.await();
            }));
    assertThat(next(seen)).isEqualTo(IllegalStateException.class);
    CompletableFuture<Class<?>> ended = blocking(step);
    assertThat(ended).isNotDone();
    release.countDown();
    assertThat(ended.join()).isEqualTo(Void.class);
  }

  @Test
  void section7_3_aCallbackMeansThatTheMessageIsOnTheDisk() throws Exception {
    try (DunlinConnectionFactory frail = new DunlinConnectionFactory(url("async"))) {
      Connection connection = frail.createConnection();
      Session session = connection.createSession();
      MessageProducer pipelined = session.createProducer(queue);
      String[] texts = numbers(100);
      for (String text : texts) {
        pipelined.send(session.createTextMessage(text), completion(seen::add));
      }
      pipelined.close();
      Crashes.crash(connection);
      assertThat(seen).hasSameSizeAs(texts).hasOnlyElementsOfType(Message.class);
      frail.createConnection();
      assertThat(texts(in.createConsumer(queue), texts.length)).containsExactly(texts);
    }
  }

  @Test
  void aSendThatThrowsCallsNobody() throws JMSException {
    assertThat(outcome(() -> producer.send(out.createMessage(), null)))
        .isEqualTo(IllegalArgumentException.class);
    assertThat(outcome(() -> producer.send(null, completion(seen::add))))
        .isEqualTo(MessageFormatException.class);
    producer.close();
    assertThat(seen).isEmpty();
  }

  private CompletionListener completion(Handler handler) {
    return new CompletionListener() {
      @Override
      public void onCompletion(Message message) {
        listener(handler).onMessage(message);
      }

      @Override
      public void onException(Message message, Exception exception) {
        seen.add(exception);
      }
    };
  }
}
