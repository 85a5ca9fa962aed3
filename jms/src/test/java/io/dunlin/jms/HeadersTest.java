package io.dunlin.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.TextMessage;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeadersTest extends TwoNodes {
  @Test
  void theReceiverSeesTheHeadersThatSendSet() throws JMSException {
    MessageConsumer consumer = in.createConsumer(topic);
    Message sent = out.createMessage();
    sent.setJMSCorrelationID("order-7");
    sent.setJMSType("car");
    sent.setJMSReplyTo(out.createTopic("answers"));
    sent.setJMSMessageID("ignored");
    sent.setJMSPriority(1);
    long before = System.currentTimeMillis();
    producer.send(sent, DeliveryMode.NON_PERSISTENT, 7, 60_000);

    for (Message message : List.of(sent, next(consumer))) {
      assertThat(message.getJMSMessageID()).startsWith("ID:").isEqualTo(sent.getJMSMessageID());
      assertThat(message.getJMSTimestamp())
          .isGreaterThanOrEqualTo(before)
          .isEqualTo(sent.getJMSTimestamp());
      assertThat(message.getJMSExpiration()).isEqualTo(sent.getJMSTimestamp() + 60_000);
      assertThat(message.getJMSDeliveryTime()).isEqualTo(sent.getJMSTimestamp());
      assertThat(message.getJMSDeliveryMode()).isEqualTo(DeliveryMode.NON_PERSISTENT);
      assertThat(message.getJMSPriority()).isEqualTo(7);
      assertThat(message.getJMSDestination()).isEqualTo(topic);
      assertThat(message.getJMSCorrelationID()).isEqualTo("order-7");
      assertThat(message.getJMSType()).isEqualTo("car");
      assertThat(message.getJMSReplyTo()).isEqualTo(in.createTopic("answers"));
      assertThat(message.getJMSRedelivered()).isFalse();
    }
  }

  @Test
  void theDefaultsArePersistentAndUnexpiring() throws JMSException {
    Message message = carried(out.createMessage());
    assertThat(message.getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
    assertThat(message.getJMSPriority()).isEqualTo(4);
    assertThat(message.getJMSExpiration()).isZero();
    assertThat(message.getJMSReplyTo()).isNull();
  }

  @Test
  void eachSendOfOneMessageHasItsOwnIdUnlessIdsAreDisabled() throws JMSException {
    Message message = out.createMessage();
    assertThat(carried(message).getJMSMessageID()).isNotEqualTo(carried(message).getJMSMessageID());
    producer.setDisableMessageID(true);
    assertThat(carried(message).getJMSMessageID()).isNull();
    assertThat(message.getJMSMessageID()).isNull();
  }

  @Test
  void correlationBytesAndAReplyQueueSurvive() throws JMSException {
    Message sent = out.createMessage();
    sent.setJMSCorrelationIDAsBytes(new byte[] {-1, 0});
    sent.setJMSReplyTo(out.createQueue("q"));
    Message received = carried(sent);
    assertThat(received.getJMSCorrelationIDAsBytes()).containsExactly(-1, 0);
    assertThat(received.getJMSReplyTo())
        .isEqualTo(in.createQueue("q"))
        .isNotEqualTo(in.createTopic("q"));
  }

  @Test
  void receivedPropertiesAreReadOnlyUntilCleared() throws JMSException {
    TextMessage sent = out.createTextMessage("body");
    sent.setShortProperty("s", (short) 3);
    sent.setStringProperty("none", null);
    TextMessage received = carried(sent);
    assertThat(received.getObjectProperty("s")).isEqualTo((short) 3);
    assertThat(received.propertyExists("none")).isTrue();
    assertThat(outcome(() -> received.setIntProperty("i", 1)))
        .isEqualTo(MessageNotWriteableException.class);

    TextMessage forwarded = carried(received);
    assertThat(forwarded.getText()).isEqualTo("body");
    assertThat(forwarded.getIntProperty("s")).isEqualTo(3);

    received.clearProperties();
    assertThat(received.getPropertyNames().hasMoreElements()).isFalse();
    received.setIntProperty("i", 1);
    assertThat(received.getText()).isEqualTo("body");
  }

  @Test
  void badPropertiesAndOptionsAreRefused() throws JMSException {
    Message message = out.createMessage();
    for (String name : Arrays.asList(null, "", "a-b", "1a")) {
      assertThat(outcome(() -> message.setIntProperty(name, 1)))
          .isEqualTo(IllegalArgumentException.class);
    }
    for (Object value : List.of('c', new byte[0], BigDecimal.ONE)) {
      assertThat(outcome(() -> message.setObjectProperty("p", value)))
          .isEqualTo(MessageFormatException.class);
    }
    assertThat(outcome(() -> producer.setPriority(10))).isEqualTo(JMSException.class);
    assertThat(outcome(() -> producer.send(message, 0, 4, 0))).isEqualTo(JMSException.class);
    assertThat(outcome(() -> producer.send(null))).isEqualTo(MessageFormatException.class);
    message.setStringProperty("huge", "x".repeat(2 << 20));
    assertThatThrownBy(() -> producer.send(message)).hasMessageContaining("over the limit");
  }
}
