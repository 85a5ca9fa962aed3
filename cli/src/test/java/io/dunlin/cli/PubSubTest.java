package io.dunlin.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.node.Message;
import io.dunlin.node.Node;
import io.dunlin.node.Publisher;
import io.dunlin.node.Subscriber;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PubSubTest extends CommandFixture {
  @Test
  void everySubscriberGetsEveryLineInOrder() throws Exception {
    String lines = IntStream.range(0, 50_000).mapToObj(i -> "é " + i + "\n").collect(joining());
    Run exact = dunlin("sub", "fleet/rover", "--count", "50000").ready();
    Run pattern = dunlin("sub", "fleet/+", "--count", "50000").ready();
    Run pub = piping(lines, "pub", "fleet/rover", "--wait-for", "2").exits(0);
    assertThat(pub.err())
        .isEqualTo("dunlin: ready\ndunlin: found 2 subscribers\ndunlin: sent 50000 messages\n");
    assertThat(pub.out()).isEmpty();
    assertThat(exact.exits(0).bytes()).isEqualTo(lines.getBytes(UTF_8));
    assertThat(pattern.exits(0).bytes()).isEqualTo(lines.getBytes(UTF_8));
  }

  @Test
  void whenPubEndsItsLinesHaveBeenWritten() throws Exception {
    Run sub = dunlin("sub", "t").ready();
    piping("a\r\n\r\nlast", "pub", "t", "--wait-for", "1").exits(0);
    assertThat(sub.out()).isEqualTo("a\n\nlast\n");
    sub.stop().exits(0);
  }

  @Test
  void aFileComesBackAsItWas() throws Exception {
    byte[] content = new byte[3_000_000];
    new SplittableRandom(1).nextBytes(content);
    Path file = Files.write(folder.resolve("image"), content);
    Run sub = dunlin("sub", "t", "--count", "1").ready();
    dunlin("pub", "t", "--file", file.toString(), "--wait-for", "1").exits(0);
    assertThat(sub.exits(0).bytes()).isEqualTo(content);
  }

  @Test
  void eachLineGoesOutAsItIsTyped() throws Exception {
    Pipe keyboard = Pipe.open();
    Run sub = dunlin("sub", "t").ready();
    Run pub =
        redirected(Channels.newInputStream(keyboard.source()), null, "pub", "t", "--wait-for", "1");
    keyboard.sink().write(ByteBuffer.wrap("one\ntw".getBytes(UTF_8)));
    Run.until(() -> sub.out().equals("one\n"));
    keyboard.sink().write(ByteBuffer.wrap("o\n".getBytes(UTF_8)));
    Run.until(() -> sub.out().equals("one\ntwo\n"));
    keyboard.sink().close();
    pub.exits(0);
  }

  @Test
  void invalidTextStopsAfterTheLinesBeforeIt() throws Exception {
    Run sub = dunlin("sub", "t").ready();
    InputStream latin1 = new ByteArrayInputStream("ok\ncafé\nnever\n".getBytes(ISO_8859_1));
    redirected(latin1, null, "pub", "t", "--wait-for", "1").exits(1).says("line 2 is not UTF-8");
    assertThat(sub.out()).isEqualTo("ok\n");
  }

  @Test
  void priorityAndTimeToLiveTravelWithTheMessage() throws Exception {
    try (Node node = Node.start(options().build())) {
      Subscriber subscriber = node.subscribe("t");
      Run pub = piping("hi\n", "pub", "t", "--priority", "9", "--ttl", "5m", "--wait-for", "1");
      Message message = subscriber.receive(Duration.ofSeconds(30));
      assertThat(message.text()).isEqualTo("hi");
      assertThat(message.priority()).isEqualTo(9);
      assertThat(message.ttlMillis()).isEqualTo(300_000);
      pub.exits(0);
    }
  }

  @Test
  void withNoSubscriberPubSaysSoAndSucceeds() throws Exception {
    piping("hi\n", "pub", "t").exits(0).says("found 0 subscribers");
  }

  @Test
  void aSubscriberThatLeavesEarlyIsReportedAndIsNoFailure() throws Exception {
    Run sub = dunlin("sub", "t", "--count", "1").ready();
    // More than a subscription buffers, so that pub is still sending when sub leaves.
    String lines = ("x".repeat(1000) + "\n").repeat(10_000);
    piping(lines, "pub", "t", "--wait-for", "1")
        .exits(0)
        .says("1 subscriber left before confirming everything");
    assertThat(sub.exits(0).out()).hasLineCount(1);
  }

  @Test
  void pubReportsASubscriberThatItFoundLate() throws Exception {
    Pipe keyboard = Pipe.open();
    Run pub = redirected(Channels.newInputStream(keyboard.source()), null, "pub", "t");
    Run.until(() -> pub.err().contains("found 0 subscribers"));
    Run sub = dunlin("sub", "t").ready();
    keyboard.sink().write(ByteBuffer.wrap("hi\n".getBytes(UTF_8)));
    Run.until(() -> sub.out().equals("hi\n"));
    keyboard.sink().close();
    pub.exits(0).says("found 1 more subscriber while sending");
  }

  @Test
  void pubTimesOutWaitingForSubscribers() throws Exception {
    piping("hi\n", "pub", "t", "--wait-for", "1", "--timeout", "100ms")
        .exits(1)
        .says("timed out while looking for subscribers");
  }

  @Test
  void pubTimesOutWhileItsInputIsSilent() throws Exception {
    Semaphore typed = new Semaphore(0);
    InputStream silent =
        new InputStream() {
          @Override
          public int read() {
            typed.acquireUninterruptibly();
            return -1;
          }

          @Override
          public int read(byte[] into, int offset, int length) {
            return read();
          }
        };
    redirected(silent, null, "pub", "t", "--wait-for", "0", "--timeout", "100ms")
        .exits(1)
        .says("timed out");
    typed.release();
  }

  @Test
  void nothingIsAcknowledgedBeforeItIsFlushed() throws Exception {
    BlockedOutput output = new BlockedOutput();
    redirected(InputStream.nullInputStream(), output, "sub", "t").ready();
    try (Node node = Node.start(options().build())) {
      Publisher publisher = node.publisher("t");
      assertThat(publisher.awaitSubscribers(1, Duration.ofSeconds(30))).isTrue();
      publisher.publish("hi");
      Run.until(output.gate::hasQueuedThreads);
      assertThat(publisher.flush(Duration.ofMillis(300)).unacknowledged()).isEqualTo(1);
      output.open();
      assertThat(publisher.flush(Duration.ofSeconds(30)).complete()).isTrue();
    }
  }

  @Test
  void aStalledSubscriberIsAbandonedAndBothSidesFail() throws Exception {
    int count = 12_000;
    BlockedOutput output = new BlockedOutput();
    // Every node keeps a copy of what passes, so none may have room for it all.
    String[] sub = {"sub", "t", "--count=" + count, "--retention-size=2MB"};
    Run stalled = redirected(InputStream.nullInputStream(), output, sub).ready();
    Run quick = dunlin(sub).ready();
    String lines = ("x".repeat(1000) + "\n").repeat(count);
    Run pub = piping(lines, "pub", "t", "--wait-for", "2", "--retention-size", "2MB");
    quick.exits(0);
    output.open();
    stalled.exits(1).says("missed ");
    pub.exits(1).says("gave up on 1 subscriber");
  }

  @Test
  void subsTimeoutFailsOnlyWhenTooLittleArrived() throws Exception {
    dunlin("sub", "t", "--timeout", "50ms").exits(1).says("timed out after 0 messages");
    try (Node node = Node.start(options().build())) {
      Run listening = dunlin("sub", "t", "--timeout", "3s").ready();
      Run counting = dunlin("sub", "t", "--timeout", "3s", "--count", "2").ready();
      node.publisher("t").publish("hi");
      assertThat(listening.exits(0).out()).isEqualTo("hi\n");
      counting.exits(1).says("timed out after 1 of 2 messages");
    }
  }

  @Test
  void aClosedOutputEndsSub() throws Exception {
    OutputStream closed =
        new ByteArrayOutputStream() {
          @Override
          public void flush() throws IOException {
            if (size() > 0) {
              throw new IOException("Broken pipe");
            }
          }
        };
    Run sub = redirected(InputStream.nullInputStream(), closed, "sub", "t").ready();
    piping("hi\n", "pub", "t", "--wait-for", "1");
    sub.exits(1).says("Broken pipe");
  }

  /** A reader that has stopped reading. */
  private static final class BlockedOutput extends OutputStream {
    final Semaphore gate = new Semaphore(0);

    void open() {
      gate.release(Integer.MAX_VALUE);
    }

    @Override
    public void write(int b) {
      gate.acquireUninterruptibly();
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      write(0);
    }
  }
}
