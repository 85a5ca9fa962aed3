package io.dunlin.jms;

import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.InvalidClientIDRuntimeException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageFormatRuntimeException;
import jakarta.jms.MessageNotWriteableRuntimeException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimplifiedApiTest extends TwoNodes {
  @Test
  void bodiesGoWithoutMessages() {
    try (JMSContext from = SENDERS.createContext();
        JMSContext to = RECEIVERS.createContext()) {
      JMSConsumer consumer = to.createConsumer(topic);
      from.createProducer()
          .send(topic, "text")
          .send(topic, new byte[] {1})
          .send(topic, Map.of("k", 2))
          .send(topic, BigDecimal.TEN);
      assertThat(consumer.receiveBody(String.class)).isEqualTo("text");
      assertThat(consumer.receiveBody(byte[].class, WAIT_MILLIS)).containsExactly(1);
      assertThat(consumer.receiveBody(Object.class)).isEqualTo(Map.of("k", 2));
      assertThat(consumer.receiveBody(Number.class)).isEqualTo(BigDecimal.TEN);
      assertThat(consumer.receiveBodyNoWait(String.class)).isNull();
    }
  }

  @Test
  void aProducersSettingsOverrideTheMessages() throws JMSException {
    MessageConsumer consumer = in.createConsumer(topic);
    try (JMSContext context = SENDERS.createContext()) {
      JMSProducer configured = context.createProducer();
      Set<String> names = configured.getPropertyNames();
      configured.setProperty("a", 2).setJMSType("new").setPriority(8);
      assertThat(names).containsExactly("a");
      assertThat(configured.getStringProperty("a")).isEqualTo("2");
      Message sent = context.createMessage();
      sent.setIntProperty("a", 1);
      sent.setJMSType("old");
      sent.setJMSCorrelationID("kept");
      configured.send(topic, sent);

      Message received = next(consumer);
      assertThat(List.of(received.getIntProperty("a"), received.getJMSPriority()))
          .containsExactly(2, 8);
      assertThat(List.of(received.getJMSType(), received.getJMSCorrelationID()))
          .containsExactly("new", "kept");
      assertThat(outcome(() -> configured.send(topic, received)))
          .isEqualTo(MessageNotWriteableRuntimeException.class);
      assertThat(outcome(() -> configured.send(null, "x")))
          .isEqualTo(InvalidDestinationRuntimeException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1, TOPIC, a1", "3, TOPIC, a1", "2, TOPIC, b1", "0, TOPIC, b1",
    "1, QUEUE, a1", "3, QUEUE, a1", "2, QUEUE, b1", "0, QUEUE, b1"
  })
  void section8_6_aFailedReceiveBodyIsUndoneOnlyUnderAutomaticAcknowledgement(
      int mode, Via via, String next) throws JMSException {
    try (JMSContext context = RECEIVERS.createContext(mode)) {
      producer = out.createProducer(via == Via.QUEUE ? queue : topic);
      JMSConsumer consumer = context.createConsumer(producer.getDestination());
      send("a", "b");
      assertThat(outcome(() -> consumer.receiveBody(Integer.class)))
          .isEqualTo(MessageFormatRuntimeException.class);
      assertThat(attempt(consumer.receive())).isEqualTo(next);
    }
  }

  @Test
  void aContextAcknowledgesAndCanStayStopped() throws JMSException {
    try (JMSContext context = RECEIVERS.createContext(CLIENT_ACKNOWLEDGE)) {
      context.setAutoStart(false);
      JMSConsumer consumer = context.createConsumer(topic);
      sendAndSettle("a", "b");
      assertThat(consumer.receiveNoWait()).isNull();
      context.start();
      consumer.receive();
      context.acknowledge();
      consumer.receive();
      context.recover();
      assertThat(attempt(consumer.receive())).isEqualTo("b2*");
    }
  }

  @Test
  void theConnectionClosesWithItsLastContext() {
    JMSContext first = SENDERS.createContext();
    first.setClientID("shared");
    JMSContext second = first.createContext(SESSION_TRANSACTED);
    first.close();
    assertThat(outcome(first::createProducer)).isEqualTo(IllegalStateRuntimeException.class);
    assertThat(second.getClientID()).isEqualTo("shared");
    try (JMSContext rival = RECEIVERS.createContext()) {
      assertThat(outcome(() -> rival.setClientID("shared")))
          .isEqualTo(InvalidClientIDRuntimeException.class);
      second.close();
      rival.setClientID("shared");
    }
    assertThat(outcome(() -> SENDERS.createContext(9))).isEqualTo(JMSRuntimeException.class);
  }
}
