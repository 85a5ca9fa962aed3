package io.dunlin.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.dunlin.core.message.Envelope;
import io.dunlin.core.queue.Outcome.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class QueuesTest extends TestMesh {
  private static void assertFails(Status status, ThrowingCallable request) {
    assertThatThrownBy(request)
        .isInstanceOfSatisfying(
            RequestException.class, e -> assertThat(e.status()).isEqualTo(status));
  }

  @Test
  void pipelinedSendsCompleteAndArriveInOrder() throws Exception {
    Queues sender = start().queues();
    Receiver receiver = start().queues().receiver("jobs");
    CompletableFuture<Void> last = CompletableFuture.completedFuture(null);
    List<CompletableFuture<Boolean>> inOrder = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      CompletableFuture<Void> previous = last;
      last = sender.sendAsync(Draft.toQueue("jobs", i + " ".repeat(4000)));
      inOrder.add(last.thenApply(done -> previous.isDone()));
    }
    assertThat(inOrder).allMatch(CompletableFuture::join);
    for (int i = 0; i < 3000; i++) {
      assertThat(consume(receiver).strip()).isEqualTo(Integer.toString(i));
    }
    await().until(() -> waiting(sender) == 0);
  }

  @Test
  void manyThreadsSendAtOnceAndEachKeepsItsOrder() throws Exception {
    Queues queues = start().queues();
    List<Future<?>> senders = new ArrayList<>();
    for (int thread = 0; thread < 8; thread++) {
      String prefix = thread + " ";
      senders.add(
          inBackground(
              () -> {
                for (int i = 0; i < 50; i++) {
                  queues.send("jobs", prefix + i);
                }
                return true;
              }));
    }
    Receiver receiver = queues.receiver("jobs");
    int[] expected = new int[8];
    for (int i = 0; i < 400; i++) {
      String[] parts = consume(receiver).split(" ", -1);
      assertThat(Integer.parseInt(parts[1])).isEqualTo(expected[Integer.parseInt(parts[0])]++);
    }
    for (Future<?> sender : senders) {
      sender.get();
    }
  }

  @Test
  void anInterruptedThreadSendsAndReceivesWithoutHarmingTheNode() throws Exception {
    Node first = start(options().name("rover"));
    first.queues().send("jobs", "from the disk");
    first.close();
    Queues queues = start(options().name("rover")).queues();
    Receiver receiver = queues.receiver("jobs");
    Receiver remote = start().queues().receiver("other");
    queues.send("other", "links");
    assertThat(consume(remote)).isEqualTo("links");

    Received message = null;
    Thread.currentThread().interrupt();
    queues.send("other", "interrupted");
    while (message == null) {
      message = receiver.poll();
    }
    message.acknowledgeAndWait();
    assertThat(Thread.interrupted()).isTrue();

    queues.send("other", "afterwards");
    assertThat(message.text()).isEqualTo("from the disk");
    assertThat(List.of(consume(remote), consume(remote)))
        .containsExactly("interrupted", "afterwards");
  }

  @Test
  void aFailureIsFlaggedAndAMessagePutBackIsNot() throws Exception {
    start().queues().send(Draft.toQueue("jobs", "x").withPriority(7).withTtl(Duration.ofHours(1)));
    Queues queues = start().queues();
    Receiver receiver = queues.receiver("jobs");
    next(receiver).putBack();
    Received first = next(receiver);
    first.fail();
    Received second = next(receiver);
    assertThat(List.of(first.deliveryCount(), second.deliveryCount())).containsExactly(1, 2);
    assertThat(second.priority()).isEqualTo(7);
    assertThat(second.ttlMillis()).isEqualTo(3_600_000);
    assertThatThrownBy(() -> queues.commit(List.of(), List.of(second, first)))
        .isInstanceOf(UsageException.class);
    second.acknowledgeAndWait();
    assertThat(receiver.receiveIfAny(PATIENCE)).isNull();
  }

  @Test
  void aCommitAcknowledgesAndSendsToAQueueAndATopic() throws Exception {
    Queues owner = start().queues();
    Subscriber live = start().subscribe("done");
    Queues worker = start().queues();
    owner.send("jobs", "job");
    Received job = next(worker.receiver("jobs"));
    assertThatThrownBy(() -> worker.commit(List.of(Draft.toTopic("a/#", "bad")), List.of(job)))
        .isInstanceOf(UsageException.class);
    worker.commit(
        List.of(Draft.toQueue("results", "result"), Draft.toTopic("done", "news")), List.of(job));
    assertThat(consume(owner.receiver("results"))).isEqualTo("result");
    assertThat(next(live).text()).isEqualTo("news");
    await().until(() -> waiting(owner) == 0);
  }

  @Test
  void aPersistentEnvelopeThroughAPublisherWaitsForItsDurableSubscriber() throws Exception {
    Node subscriber = start(options().name("base"));
    subscriber.queues().subscribe("log", "rover/#").close();
    Node publisher = start(options().name("rover"));
    Publisher topic = publisher.publisher("rover/1");
    topic.awaitDiscovery(PATIENCE);
    subscriber.close();
    byte[] envelope = Envelope.makePersistent(Envelope.encodeText("kept"));
    assertThat(topic.publishEncoded(envelope, 0, envelope.length, 0, PATIENCE)).isTrue();
    publisher.abort();

    start(options().name("rover"));
    Queues back = start(options().name("base")).queues();
    Receiver log = back.subscribe("log", "rover/#");
    assertThat(consume(log)).isEqualTo("kept");
    assertFails(Status.CONFLICT, () -> back.unsubscribe("log"));
    log.close();
    back.unsubscribe("log");
    assertFails(Status.MISSING, () -> back.unsubscribe("log"));
  }

  @Test
  void aQuotaFailsASendUnlessTheQueueIsBeingConsumed() throws Exception {
    Queues queues = start(options().quota(64 << 10)).queues();
    byte[] body = new byte[10_000];
    assertFails(
        Status.FULL,
        () -> {
          for (int i = 0; i < 10; i++) {
            queues.send("jobs", body);
          }
        });
    long stored = waiting(queues);
    Receiver receiver = queues.receiver("jobs");
    next(receiver).acknowledgeAndWait();
    Future<?> sender =
        inBackground(
            () -> {
              for (int i = 0; i < 40; i++) {
                queues.send("jobs", body);
              }
              return true;
            });
    for (int i = 1; i < stored + 40; i++) {
      next(receiver).acknowledge();
    }
    sender.get();
  }

  @Test
  void browsingTakesNothing() throws Exception {
    Queues owner = start().queues();
    for (int i = 0; i < 3; i++) {
      owner.send("jobs", "job " + i);
    }
    List<String> seen = new ArrayList<>();
    try (Browser browser = start().queues().browse("jobs", "")) {
      for (Stored message = browser.next(); message != null; message = browser.next()) {
        seen.add(message.text());
      }
    }
    assertThat(seen).isEqualTo(IntStream.range(0, 3).mapToObj(i -> "job " + i).toList());
    assertThat(waiting(owner)).isEqualTo(3);
  }

  @Test
  void badInputIsRefusedAndTheNodeGoesOn() throws Exception {
    Queues queues = start().queues();
    assertThatThrownBy(() -> queues.send("", "x")).isInstanceOf(UsageException.class);
    assertThatThrownBy(() -> queues.receiver("jobs", "a >")).isInstanceOf(UsageException.class);
    assertThatThrownBy(() -> Draft.encodedToQueue("jobs", new byte[] {7}, 0, 1))
        .isInstanceOf(UsageException.class);
    queues.claimClientId("me");
    assertFails(Status.CONFLICT, () -> queues.claimClientId("me"));
    String temporary = queues.createTemporaryQueue();
    queues.send(temporary, "x");
    assertThat(consume(queues.receiver(temporary))).isEqualTo("x");
  }

  @Test
  void aCloseHandsOverToAKeeperAndEndsEveryWait() throws Exception {
    Queues keeper = start(options().name("base").keeper(true)).queues();
    Node node = start(options().name("rover"));
    Future<Received> receiving = inBackground(node.queues().receiver("other")::receive);
    CompletableFuture<Void> send = node.queues().sendAsync(Draft.toQueue("jobs", "x"));
    node.close();
    assertThat(send).isCompleted();
    assertThatThrownBy(receiving::get).hasMessageContaining("closed");
    assertThatThrownBy(() -> node.queues().send("jobs", "y")).hasMessageContaining("closed");
    assertThat(waiting(node.queues())).isZero();
    assertThat(consume(keeper.receiver("jobs"))).isEqualTo("x");
  }

  @Test
  void aFaultOnAnApplicationThreadStopsTheNode() throws Exception {
    Node node = Node.start(options().name("rover").build());
    try {
      Future<Received> receiving = inBackground(node.queues().receiver("jobs")::receive);
      Subscriber subscriber = node.subscribe("t");
      Thread test = Thread.currentThread();
      boolean[] armed = {false};
      subscriber.onAvailable(
          () -> {
            if (Thread.currentThread().equals(test) && armed[0]) {
              throw new AssertionError("planted");
            }
          });
      armed[0] = true;
      assertThatThrownBy(
              () -> {
                while (true) {
                  node.queues().send(Draft.toTopic("t", "x"));
                  while (subscriber.poll() != null) {}
                }
              })
          .isInstanceOf(DunlinException.class)
          .hasMessageContaining("planted");
      assertThat(node.stopped()).failsWithin(PATIENCE);
      assertThatThrownBy(receiving::get).hasMessageContaining("planted");
    } finally {
      node.abort();
    }
  }
}
