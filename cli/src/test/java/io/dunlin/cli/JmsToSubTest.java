package io.dunlin.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.jms.DunlinConnectionFactory;
import io.dunlin.node.MeshKey;
import io.dunlin.node.Node;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.Topic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JmsToSubTest extends CommandFixture {
  /** Joins the JMS program, which cannot be given an environment, to this test's local mesh. */
  private Node hub;

  private DunlinConnectionFactory factory;
  private JMSContext context;
  private JMSProducer producer;
  private Topic topic;

  @BeforeEach
  void connect() {
    Path key = folder.resolve("mesh.key");
    MeshKey.generate(key);
    hub = Node.start(options().listen("127.0.0.1:0").local(true).build());
    factory =
        new DunlinConnectionFactory(
            "dunlin://command-test?peer=127.0.0.1:%d&key-file=%s&data-dir=%s"
                .formatted(hub.listenAddress().getPort(), key, folder.resolve("jms")));
    context = factory.createContext();
    producer = context.createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT);
    topic = context.createTopic("t");
  }

  @AfterEach
  void disconnect() {
    factory.close();
    hub.close();
  }

  @Override
  Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>(super.environment());
    environment.put("DUNLIN_KEY_FILE", folder.resolve("mesh.key").toString());
    return environment;
  }

  @Test
  void aStreamedFileIsOneBytesMessage() throws Exception {
    byte[] content = new byte[5_000_000];
    new SplittableRandom(1).nextBytes(content);
    Path file = Files.write(folder.resolve("image"), content);
    JMSConsumer consumer = context.createConsumer(topic);
    Run pub = dunlin("pub", "t", "--file", file.toString(), "--wait-for", "1");
    pub.says("found 1 subscriber");
    byte[] body = consumer.receiveBody(byte[].class, 30_000);
    pub.exits(0);
    assertThat(body).isEqualTo(content);
  }

  @Test
  void everyKindOfMessageIsOneLine() throws Exception {
    Run sub = dunlin("sub", "t", "--count", "5").ready();
    MapMessage map = context.createMapMessage();
    map.setString("say", "\"a\"\n");
    StreamMessage stream = context.createStreamMessage();
    stream.writeInt(7);
    stream.writeBytes(new byte[] {1, -1});
    stream.writeObject(null);
    producer
        .send(topic, "two\nlines")
        .send(topic, map)
        .send(topic, stream)
        .send(topic, context.createMessage())
        .send(topic, context.createObjectMessage("secret"));
    assertThat(sub.exits(0).out().lines())
        .containsExactly(
            "two\\nlines",
            "{\"say\":\"\\\"a\\\"\\u000a\"}",
            "[7,\"01ff\",null]",
            "",
            "(serialised Java object, 13 bytes)");
  }

  @Test
  void onlySelectedMessagesAreWrittenAndCounted() throws Exception {
    Run sub = dunlin("sub", "t", "--count", "2", "--selector", "depth > 20").ready();
    for (int depth : new int[] {10, 30, 20, 40, 50}) {
      producer.setProperty("depth", depth).send(topic, "at " + depth);
    }
    assertThat(sub.exits(0).out()).isEqualTo("at 30\nat 40\n");
  }

  @Test
  void aDelayedMessageWaitsWhileOthersPass() throws Exception {
    Run sub = dunlin("sub", "t").ready();
    producer.send(topic, "first");
    Run.until(() -> sub.out().equals("first\n"));
    producer.setDeliveryDelay(1500).send(topic, "later");
    producer.setDeliveryDelay(0).send(topic, "now");
    Run.until(() -> sub.out().equals("first\nnow\nlater\n"));
  }

  @Test
  void aLineReachesJmsAsText() throws Exception {
    var consumer = context.createConsumer(topic);
    Run pub = piping("héllo\n", "pub", "t", "--wait-for", "1");
    assertThat(consumer.receiveBody(String.class, 30_000)).isEqualTo("héllo");
    pub.exits(0);
  }
}
