package io.dunlin.examples.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.examples.Child;
import io.dunlin.examples.LossyRelay;
import io.dunlin.jms.DunlinConnectionFactory;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;
import org.springframework.jms.core.JmsTemplate;

class PoolTest extends LossyRelay {
  private static final int THREADS = 4;
  private static final int REQUESTS = 8;

  @Test
  void threadsShareAPoolAndAReturnedSessionIsRolledBack() throws Exception {
    Child echo = children.program(there(), Echo.class);
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try (DunlinConnectionFactory factory = factoryHere()) {
      JmsPoolConnectionFactory pool = pool(factory);
      JmsTemplate jms = new JmsTemplate(pool);
      List<Future<Message>> replies = new ArrayList<>();
      for (int n = 0; n < THREADS * REQUESTS; n++) {
        String text = "ping " + n;
        replies.add(
            threads.submit(
                () -> jms.sendAndReceive("echo", session -> session.createTextMessage(text))));
      }
      for (int n = 0; n < replies.size(); n++) {
        assertThat(replies.get(n).get().getBody(String.class)).isEqualTo("ping " + n + ", try 2");
      }
      assertThat(pool.getNumConnections()).isEqualTo(1);
      pool.stop();
    } finally {
      threads.shutdownNow();
    }
    assertThat(echo.isAlive()).isTrue();
  }

  private static JmsPoolConnectionFactory pool(ConnectionFactory factory) {
    JmsPoolConnectionFactory pool = new JmsPoolConnectionFactory();
    pool.setConnectionFactory(factory);
    return pool;
  }

  /** Borrows a session for each request, and gives the first try's back uncommitted. */
  public static final class Echo {
    public static void main(String[] args) throws JMSException {
      JmsPoolConnectionFactory pool = pool(new DunlinConnectionFactory());
      for (int served = 0; served < 10 * THREADS * REQUESTS; served++) {
        try (JMSContext context = pool.createContext(JMSContext.SESSION_TRANSACTED)) {
          Message request = context.createConsumer(context.createQueue("echo")).receive();
          String reply =
              request.getBody(String.class)
                  + ", try "
                  + request.getIntProperty("JMSXDeliveryCount");
          context.createProducer().send(request.getJMSReplyTo(), reply);
          if (request.getJMSRedelivered()) {
            context.commit();
          }
        }
      }
    }

    private Echo() {}
  }
}
