package io.dunlin.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The language itself is tested in the core. These show that each kind of consumer applies it. */
class SelectorsTest extends TwoNodes {
  @ParameterizedTest
  @EnumSource
  void section3_8_1_selectorsAreThreeValuedAndConvertNoTypes(Via via) throws JMSException {
    MessageConsumer consumer = select(via, "NOT (n / 2 <> 2) AND JMSDeliveryMode = 'PERSISTENT'");
    producer = out.createProducer(via == Via.QUEUE ? queue : topic);
    send("missing");
    for (Object n : List.of(3, 4, 6, 5L)) {
      Message message = out.createTextMessage("n=" + n);
      message.setObjectProperty("n", n);
      producer.send(message);
    }
    assertThat(texts(consumer, 2)).containsExactly("n=4", "n=5");
    assertThat(consumer.receive(QUIET_MILLIS)).isNull();
    consumer.close();

    consumer = select(via, "m = 4");
    for (Object m : List.of("4", 4.0)) {
      Message message = out.createTextMessage(m.getClass().getSimpleName());
      message.setObjectProperty("m", m);
      producer.send(message);
    }
    assertThat(texts(consumer, 1)).containsExactly("Double");
  }

  @ParameterizedTest
  @EnumSource
  void section3_8_1_aSelectorIsCheckedWhenItsConsumerIsCreated(Via via) throws JMSException {
    assertThatThrownBy(() -> select(via, "n =="))
        .isInstanceOf(InvalidSelectorException.class)
        .hasMessageContaining("character 4");
    assertThat(select(via, "").getMessageSelector()).isNull();
  }

  private MessageConsumer select(Via via, String selector) throws JMSException {
    return switch (via) {
      case TOPIC -> in.createConsumer(topic, selector);
      case QUEUE -> in.createConsumer(queue, selector);
      case SHARED -> in.createSharedConsumer(topic, topic.getTopicName(), selector);
      case SHARED_DURABLE -> in.createSharedDurableConsumer(topic, topic.getTopicName(), selector);
    };
  }
}
