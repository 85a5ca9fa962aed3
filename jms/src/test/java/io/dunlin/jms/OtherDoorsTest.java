package io.dunlin.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.dunlin.core.lock.LockReport.Party;
import io.dunlin.node.Draft;
import io.dunlin.node.Lease;
import io.dunlin.node.Node;
import io.dunlin.node.Options;
import io.dunlin.node.Publisher;
import io.dunlin.node.Subscriber;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** JMS beside the node's own API, which is what the command uses. */
class OtherDoorsTest extends TwoNodes {
  @Test
  void aQueueIsSharedWithTheJavaApiAndAMalformedBodyBecomesADeadLetter() throws Exception {
    try (Node node = Node.start(Options.fromUrl(url("plain-queue")))) {
      String name = queue.getQueueName();
      node.queues().send(Draft.encodedToQueue(name, new byte[] {3, 9}, 0, 2));
      node.queues().send(Draft.toQueue(name, "text").withTtl(Duration.ofHours(1)));
      try (MessageConsumer consumer = in.createConsumer(queue)) {
        Message text = next(consumer);
        assertThat(attempt(text)).isEqualTo("text1");
        assertThat(text.getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
        assertThat(text.getJMSExpiration()).isGreaterThan(System.currentTimeMillis());
      }
      assertThat(node.queues().receiver("DLQ." + name).receive().bytes()).containsExactly(9);

      enqueue("reply");
      assertThat(node.queues().receiver(name).receive().text()).isEqualTo("reply");
    }
  }

  @Test
  void aFactoryTakesLocksThroughItsOwnNode() throws Exception {
    try (Lease lease = SENDERS.locks().mutex("dock").acquire()) {
      assertThat(RECEIVERS.locks().inspect("dock").locks().get(0).holders())
          .extracting(Party::node, Party::token)
          .containsExactly(tuple("sender", lease.token()));
    }
  }

  @Test
  void plainMessagesCrossBothWaysAndMalformedOnesAreSkipped() throws Exception {
    MessageConsumer consumer = in.createConsumer(topic);
    try (Node node = Node.start(Options.fromUrl(url("plain")))) {
      Publisher publisher = node.publisher(topic.getTopicName());
      for (byte[] malformed : List.of(new byte[] {7}, new byte[] {3, 9})) {
        publisher.publishEncoded(malformed, 0, malformed.length, 0, Publisher.FOREVER);
      }
      publisher.publish("text", Duration.ofHours(1));
      publisher.publish(new byte[] {1});
      Message text = next(consumer);
      assertThat(text.getBody(String.class)).isEqualTo("text");
      assertThat(text.getJMSMessageID()).isNull();
      assertThat(text.getJMSDeliveryMode()).isEqualTo(DeliveryMode.NON_PERSISTENT);
      assertThat(text.getJMSExpiration()).isGreaterThan(System.currentTimeMillis());
      assertThat(next(consumer).getBody(byte[].class)).containsExactly(1);

      Subscriber subscriber = node.subscribe(topic.getTopicName());
      send("reply");
      assertThat(subscriber.receive().text()).isEqualTo("reply");
    }
  }
}
