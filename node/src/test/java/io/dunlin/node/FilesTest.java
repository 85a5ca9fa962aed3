package io.dunlin.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dunlin.core.base.Counter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FilesTest extends TestMesh {
  private final byte[] content = new byte[12_345_678];
  private final List<FileProgress> progress = new CopyOnWriteArrayList<>();
  private Node sender;
  private Node receiver;
  private Publisher publisher;
  private Path file;
  private Path inbox;

  @BeforeEach
  void prepare() throws IOException {
    new SplittableRandom(1).nextBytes(content);
    file = Files.write(home.resolve("map.bin"), content);
    inbox = Files.createDirectory(home.resolve("inbox"));
    sender = start();
    receiver = start();
    publisher = sender.publisher("t");
  }

  @Test
  void eachKindOfSubscriberGetsItFromOneTransfer() throws Exception {
    Subscriber plain = receiver.subscribe("#");
    Subscriber saving = saving();
    Subscriber streaming = sender.subscribe("t");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    streaming.streamFiles(message -> out);
    Future<Message> whole = inBackground(() -> next(plain));
    Future<Message> saved = inBackground(() -> next(saving));
    Future<Message> streamed = inBackground(() -> next(streaming));

    assertThat(send(3).get()).isEqualTo(new FileResult(true, 3, List.of()));
    publisher.publish("after");

    assertThat(whole.get().bytes()).isEqualTo(content);
    assertThat(whole.get().fileName()).isEqualTo("map.bin");
    assertThat(saved.get().savedFile()).hasFileName("map.bin").hasSameBinaryContentAs(file);
    assertThat(streamed.get().bytes()).isEmpty();
    assertThat(out.toByteArray()).isEqualTo(content);
    assertThat(next(plain).text()).isEqualTo("after");
    assertThat(names()).containsExactly("map.bin");
    assertThat(progress).endsWith(new FileProgress("map.bin", content.length, content.length));
  }

  @Test
  void aNameNeitherEscapesNorOverwrites() throws Exception {
    Subscriber saving = saving();
    Files.writeString(inbox.resolve("a.txt"), "mine");
    Files.createSymbolicLink(inbox.resolve("link"), home.resolve("outside"));
    for (String name : List.of("../up", "/root", "..", "", ".rc", "a.txt", "a.txt", "link")) {
      publisher.publishFile(new ByteArrayInputStream(new byte[1]), name, Duration.ZERO, it -> {});
      assertThat(next(saving).savedFile()).hasBinaryContent(new byte[1]);
    }
    assertThat(names())
        .containsExactlyInAnyOrder(
            "_._up", "_root", "_.", "_", "_rc", "a.txt", "a-1.txt", "link", "link-1");
    assertThat(inbox.resolve("a.txt")).hasContent("mine");
    assertThat(home.resolve("outside")).doesNotExist();
  }

  @Test
  void aDamagedPartIsFetchedAgain() throws Exception {
    String digest = HexFormat.of().formatHex(FileFormat.newDigest().digest(content));
    Files.write(inbox.resolve(".dunlin-" + digest + "-0.part"), new byte[9_000_001]);
    Subscriber saving = saving();
    Future<FileResult> result = send(1);
    assertThat(next(saving).savedFile()).hasSameBinaryContentAs(file);
    assertThat(result.get().received()).isOne();
    assertThat(progress.get(0).bytes()).isEqualTo(9_000_001);
  }

  @Test
  void aFileThatChangesOnTheWayIsNeverDelivered() throws Exception {
    Subscriber saving = saving();
    Future<FileResult> result = send(1);
    await().atMost(PATIENCE).until(() -> receiver.counters().get(Counter.MESSAGES_DELIVERED) > 0);
    Files.write(file, new byte[content.length]);
    Future<Message> first = inBackground(() -> next(saving));
    assertThat(result.get().failures()).singleElement().asString().contains("digest");
    assertThat(names()).isEmpty();
    publisher.publish("after");
    assertThat(first.get().text()).isEqualTo("after");
  }

  @Test
  void whatCannotBeOneMessageIsRefusedAndTheNodeGoesOn() throws Exception {
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(Publisher.MAX_BODY_BYTES + 1L);
    }
    Subscriber plain = receiver.subscribe("t");
    Future<Message> next = inBackground(() -> next(plain));
    assertThat(send(1).get().failures()).singleElement().asString().contains("128 MiB");
    publisher.publish("after");
    assertThat(next.get().text()).isEqualTo("after");
    assertThat(plain.missed()).isOne();
    assertThat(sender.counters().get(Counter.STREAM_BYTES_SENT)).isLessThan(10_000);
  }

  @Test
  void aDurableSubscriptionGetsItAsOneMessage() throws Exception {
    Receiver durable = sender.queues().subscribe("archive", "t");
    assertThat(publisher.publishFile(file).streamed()).isFalse();
    assertThat(next(durable).bytes()).isEqualTo(content);
  }

  private Subscriber saving() {
    Subscriber subscriber = receiver.subscribe("t");
    subscriber.saveFiles(inbox);
    return subscriber;
  }

  private Future<FileResult> send(int subscribers) throws InterruptedException {
    assertThat(publisher.awaitSubscribers(subscribers, PATIENCE)).isTrue();
    return inBackground(() -> publisher.publishFile(file, Duration.ZERO, progress::add));
  }

  private List<String> names() throws IOException {
    try (Stream<Path> entries = Files.list(inbox)) {
      return entries.map(it -> it.getFileName().toString()).toList();
    }
  }
}
