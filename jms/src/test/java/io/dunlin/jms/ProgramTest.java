package io.dunlin.jms;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.node.Node;
import io.dunlin.node.Options;
import io.dunlin.node.Publisher;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a whole {@link Program} with a small heap lives and ends. */
class ProgramTest extends TwoNodes {
  private static final int HEAP_MEGABYTES = 24;

  private Process program;
  private MessageConsumer consumer;

  @ParameterizedTest
  @ValueSource(strings = {"return", "exit-in-listener"})
  void nothingIsLostByExitingAtOnce(String story) throws Exception {
    run(story);
    assertThat(texts(consumer, 1)).containsExactly("goodbye");
    assertThat(program.waitFor()).isZero();
  }

  @Test
  void aShutdownHookCanSend() throws Exception {
    run("hook");
    assertThat(texts(consumer, 4))
        .containsExactlyInAnyOrder("main", "old session", "new connection", "asynchronous");
    assertThat(program.waitFor()).isZero();
  }

  @Test
  void aMillionConnectionsLeaveNothingBehind() throws Exception {
    run("churn");
    assertThat(program.waitFor()).isZero();
    assertThat(texts(consumer, 1)).containsExactly("goodbye");
  }

  @Test
  void aFaultReachesTheExceptionListenerAndTheNextConnectionWorks() throws Exception {
    run("reconnect");
    assertThat(texts(consumer, 1)).containsExactly("ready");
    Node node = Node.start(Options.fromUrl(url("oversized")));
    try {
      Publisher publisher = node.publisher(topic + "/in");
      assertThat(publisher.awaitSubscribers(1, Duration.ofMillis(WAIT_MILLIS))).isTrue();
      publisher.publish(new byte[HEAP_MEGABYTES << 20]);
      publisher.publish("after one that is too large for its heap");
      assertThat(texts(consumer, 1)).containsExactly("heard");
      node.publisher(topic + "/fault").publish("now");
      assertThat(texts(consumer, 1).get(0)).contains("OutOfMemoryError", "-Xmx");
      assertThat(program.waitFor()).isZero();
    } finally {
      node.abort();
    }
  }

  @AfterEach
  void endProgram() throws InterruptedException {
    program.destroyForcibly().waitFor();
  }

  private void run(String story) throws IOException, JMSException {
    consumer = in.createConsumer(topic);
    program =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + HEAP_MEGABYTES + "m",
                "-cp",
                System.getProperty("java.class.path"),
                Program.class.getName(),
                story,
                url(story),
                topic.getTopicName())
            .redirectErrorStream(true)
            .start();
  }
}
