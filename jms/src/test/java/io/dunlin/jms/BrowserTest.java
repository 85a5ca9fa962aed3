package io.dunlin.jms;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.IllegalStateException;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import java.util.Enumeration;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BrowserTest extends TwoNodes {
  @Test
  void section4_1_6_aBrowserNeitherConsumesNorShowsDelayedMessagesEarly() throws JMSException {
    enqueue("a");
    producer.setDeliveryDelay(3_600_000);
    send("later");
    producer.setDeliveryDelay(0);
    send("b");
    QueueBrowser browser = receiving.createSession(CLIENT_ACKNOWLEDGE).createBrowser(queue);
    Message first = (Message) browser.getEnumeration().nextElement();
    assertThat(first.getJMSDestination()).isEqualTo(queue);
    first.acknowledge();
    assertThat(texts(browser)).containsExactly("a", "b");
    try (MessageConsumer consumer = in.createConsumer(queue)) {
      assertThat(attempts(consumer, 2)).containsExactly("a1", "b1");
    }
    assertThat(texts(browser)).isEmpty();
  }

  @Test
  void aBrowserSelectsFromEveryOwnerWhileItsConnectionIsStopped() throws JMSException {
    for (Session session : List.of(out, in)) {
      for (String type : List.of("wanted", "other")) {
        Message message = session.createTextMessage(type);
        message.setJMSType(type);
        session.createProducer(queue).send(message);
      }
    }
    receiving.stop();
    QueueBrowser browser = in.createBrowser(queue, "JMSType = 'wanted'");
    assertThat(browser.getMessageSelector()).isEqualTo("JMSType = 'wanted'");
    assertThat(texts(browser)).containsExactly("wanted", "wanted");
  }

  @Test
  void aLongQueueIsBrowsedWholeAndInOrder() throws JMSException {
    List<String> texts = Stream.of(numbers(2000)).map(text -> text + " ".repeat(1000)).toList();
    producer = out.createProducer(queue);
    producer.setDeliveryMode(NON_PERSISTENT);
    send(texts.toArray(String[]::new));
    assertThat(browse(queue)).isEqualTo(texts);
  }

  @Test
  @SuppressWarnings("JdkObsolete") // As the interface declares it.
  void anAbandonedEnumerationIsEndedAndSaysSo() throws JMSException {
    enqueue("a");
    QueueBrowser browser = in.createBrowser(queue);
    Enumeration<?> oldest = browser.getEnumeration();
    for (int i = 0; i < 16; i++) {
      browser.getEnumeration();
    }
    assertThat(outcome(oldest::hasMoreElements)).isEqualTo(IllegalStateRuntimeException.class);
    Enumeration<?> newest = browser.getEnumeration();
    newest.nextElement();
    assertThat(outcome(newest::nextElement)).isEqualTo(NoSuchElementException.class);
    in.close();
    assertThat(outcome(browser::getEnumeration)).isEqualTo(IllegalStateException.class);
  }
}
