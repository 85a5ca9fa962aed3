package io.dunlin.jms;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.MessageConsumer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlowConsumerTest extends TwoNodes {
  @Test
  void aStoppedConsumerSlowsNobodyAndHearsOfItsGapOnlyOnRequest() throws Exception {
    int count = 12_000;
    String small = url("small") + "&retention-size=4MB";
    try (DunlinConnectionFactory forgetful =
            new DunlinConnectionFactory(url("forgetful") + "&retention-size=4MB");
        DunlinConnectionFactory asking = new DunlinConnectionFactory(small + "&report-gaps=true");
        DunlinConnectionFactory plain = new DunlinConnectionFactory(small)) {
      Connection started = plain.createConnection();
      started.start();
      BlockingQueue<JMSException> unasked = new LinkedBlockingQueue<>();
      started.setExceptionListener(unasked::add);
      MessageConsumer silent = started.createSession().createConsumer(topic);
      BlockingQueue<JMSException> asked = new LinkedBlockingQueue<>();
      Connection stopped = asking.createConnection();
      stopped.setExceptionListener(asked::add);
      MessageConsumer told = stopped.createSession().createConsumer(topic);
      MessageConsumer keen = started.createSession().createConsumer(topic);

      JMSProducer flood =
          forgetful.createContext().createProducer().setDeliveryMode(NON_PERSISTENT);
      CompletableFuture<Class<?>> sent =
          blocking(
              () ->
                  IntStream.range(0, count)
                      .forEach(i -> flood.setProperty("n", i).send(topic, new byte[1000])));
      assertThat(receivedUpTo(keen, count - 1)).isEqualTo(count);
      assertThat(sent.join()).isEqualTo(Void.class);

      stopped.start();
      assertThat(receivedUpTo(told, count - 1)).isLessThan(count);
      assertThat(next(asked))
          .hasMessageContaining("missed messages")
          .hasMessageContaining("forgetful");
      assertThat(receivedUpTo(silent, count - 1)).isLessThan(count);
      assertThat(unasked).isEmpty();
    }
  }

  private static int receivedUpTo(MessageConsumer consumer, int last) throws JMSException {
    int received = 1;
    while (next(consumer).getIntProperty("n") != last) {
      received++;
    }
    return received;
  }
}
