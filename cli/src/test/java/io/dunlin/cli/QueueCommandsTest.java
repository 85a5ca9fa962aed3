package io.dunlin.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.node.Node;
import io.dunlin.node.Received;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueueCommandsTest extends CommandFixture {
  private static String lines(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> i + "\n").collect(Collectors.joining());
  }

  private Path store(String name) {
    return folder.resolve("dunlin/stores/command-test").resolve(name);
  }

  @Test
  void whatSendSendsALaterReceiveReceivesOnceAndTheRestIsLeftUnflagged() throws Exception {
    piping(lines(0, 1000), "send", "jobs").exits(0).says("sent 1000 messages");
    assertThat(dunlin("receive", "jobs", "--count=300").exits(0).out()).isEqualTo(lines(0, 300));
    try (Node node = Node.start(options().build())) {
      Received next = node.queues().receiver("jobs").receive(Duration.ofSeconds(30));
      assertThat(next.text()).isEqualTo("300");
      assertThat(next.deliveryCount()).isOne();
      next.acknowledge();
    }
    assertThat(dunlin("receive", "jobs", "--count=699").exits(0).out()).isEqualTo(lines(301, 1000));
    assertThat(dunlin("receive", "jobs", "--timeout=600ms").exits(1).out()).isEmpty();
  }

  @Test
  void concurrentSendersAreAllServedByOneLaterReceive() throws Exception {
    List<Run> senders = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      senders.add(piping(lines(100 * i, 100 * i + 100), "send", "jobs"));
    }
    for (Run sender : senders) {
      sender.exits(0);
    }
    assertThat(dunlin("receive", "jobs", "--count=400").exits(0).out().lines())
        .containsExactlyInAnyOrderElementsOf(lines(0, 400).lines().toList());
    assertThat(dunlin("store").exits(0).out().lines()).allMatch(line -> line.endsWith(": empty"));
  }

  @Test
  void sendCanStayForAConsumer() throws Exception {
    piping("a\n", "send", "jobs", "--name=rover", "--wait-for=1", "--timeout=200ms")
        .exits(1)
        .says("timed out after sending");
    Run send = piping("b\n", "send", "jobs", "--name=rover", "--wait-for=1").ready();
    Run receive = dunlin("receive", "jobs");
    send.exits(0).says("consumed");
    assertThat(receive.stop().exits(0).out()).endsWith("b\n");
  }

  @Test
  void aNodeKeepsWhatANamedSenderLeaves() throws Exception {
    dunlin("node", "--name=base").ready();
    piping("a\nb\n", "send", "jobs", "--name=rover").exits(0).says("2 handed to base");
    assertThat(dunlin("receive", "jobs", "--count=2").exits(0).out()).isEqualTo("a\nb\n");
  }

  @Test
  void aKilledSenderLosesNothingThatItHadStoredAndTheNextSaysHowToMoveIt() throws Exception {
    Process killed = spawn("send", "jobs");
    killed.getOutputStream().write("a\nb\n".getBytes(UTF_8));
    killed.getOutputStream().flush();
    assertThat(dunlin("receive", "jobs", "--count=1", "--name=x").exits(0).out()).isEqualTo("a\n");
    killed.destroyForcibly().waitFor();

    Process next = spawn("send", "jobs", "--data-dir", folder.resolve("it's").toString());
    try (OutputStream in = next.getOutputStream()) {
      in.write("c\n".getBytes(UTF_8));
    }
    assertThat(new String(next.getErrorStream().readAllBytes(), UTF_8))
        .contains("1 message for queue 'jobs'", "run: dunlin node --mesh command-test --data-dir '")
        .contains("it'\\''s'\n");
    assertThat(next.waitFor()).isZero();
    assertThat(dunlin("receive", "jobs", "--count=1").exits(0).out()).isEqualTo("b\n");
  }

  @Test
  void aLineThatCannotBeWrittenIsNotConsumed() throws Exception {
    piping("a\n", "send", "jobs").exits(0);
    OutputStream broken =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("Broken pipe");
          }
        };
    redirected(new ByteArrayInputStream(new byte[0]), broken, "receive", "jobs").exits(1);
    assertThat(dunlin("receive", "jobs", "--count=1").exits(0).out()).isEqualTo("a\n");
  }

  @Test
  void aDurableSubscriptionGetsWhatWasPublishedBetweenItsRuns() throws Exception {
    dunlin("sub", "rover/#", "--durable=log").ready().stop().exits(0);
    piping("a\nb\n", "pub", "rover/1", "--persistent").exits(0);
    assertThat(dunlin("sub", "rover/#", "--durable=log", "--count=1").exits(0).out())
        .isEqualTo("a\n");
    assertThat(dunlin("store").exits(0).out()).contains("'log' to 'rover/#': 1 message");
    assertThat(dunlin("sub", "rover/#", "--durable=log", "--count=1").exits(0).out())
        .isEqualTo("b\n");
    dunlin("unsubscribe", "log").exits(0);
    dunlin("unsubscribe", "log").exits(1).says("'log'");
  }

  @Test
  void aFullQuotaFailsTheSendAndKeepsTheLinesBeforeIt() throws Exception {
    String line = "x".repeat(9999) + "\n";
    Run send = piping(line.repeat(20), "send", "jobs", "--quota=64KB").exits(1).says("quota");
    String sent = send.err().replaceAll("(?s).*sent (\\d+) .*", "$1");
    assertThat(Integer.parseInt(sent)).isBetween(5, 7);
    assertThat(dunlin("store").exits(0).out()).contains("queue 'jobs': " + sent + " messages");
  }

  @Test
  void aDamagedStoreGivesEveryIntactMessage() throws Exception {
    piping("first\nsecond\nthird\n", "send", "jobs", "--name=rover").exits(0);
    try (Stream<Path> files = Files.list(store("rover"))) {
      for (Path file : files.toList()) {
        byte[] bytes = Files.readAllBytes(file);
        int at = new String(bytes, ISO_8859_1).indexOf("second");
        if (at >= 0) {
          bytes[at] ^= 1;
          Files.write(file, bytes);
        }
      }
    }
    assertThat(dunlin("receive", "jobs", "--name=rover", "--count=2").exits(0).out())
        .isEqualTo("first\nthird\n");
  }

  @Test
  void aStoreOfAnUnknownVersionIsRefusedUntouched() throws Exception {
    Path format = Files.createDirectories(store("rover")).resolve("format");
    Files.writeString(format, "2\n");
    piping("a\n", "send", "jobs", "--name=rover").exits(1).says("upgrade Dunlin");
    dunlin("store").exits(1).says("upgrade Dunlin");
    assertThat(store("rover").toFile().list()).containsExactly("format");
    assertThat(format).hasContent("2");
  }

  @Test
  void badUsageExitsWithTwo() throws Exception {
    dunlin("send", "a/#").exits(2);
    dunlin("receive", "jobs", "--selector=a >").exits(2);
    dunlin("store", "--taken=1").exits(2).says("--name");
    dunlin("store", "--name=nobody").exits(1).says("no store 'nobody'");
  }
}
