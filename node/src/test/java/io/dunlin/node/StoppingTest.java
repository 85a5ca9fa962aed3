package io.dunlin.node;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.dunlin.core.Engine;
import io.dunlin.core.EngineConfig;
import io.dunlin.core.base.Counter;
import io.dunlin.core.lock.LockSettings;
import io.dunlin.core.queue.QueueSettings;
import io.dunlin.core.route.Routing;
import io.dunlin.core.site.SiteSettings;
import io.dunlin.core.store.Boot;
import io.dunlin.core.store.Storage;
import io.dunlin.core.stream.Deadlines;
import io.dunlin.core.stream.Publication;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoppingTest extends TestMesh {
  @Test
  void closeDeliversWhatWasPublishedJustBefore() throws Exception {
    Subscriber subscriber = start().subscribe("t");
    Node node = start();
    for (int i = 0; i < 1000; i++) {
      node.publisher("t").publish(Integer.toString(i));
    }
    node.close();

    for (int i = 0; i < 1000; i++) {
      assertThat(next(subscriber).text()).isEqualTo(Integer.toString(i));
    }
    assertThat(node.counters()).containsEntry(Counter.MESSAGES_PUBLISHED, 1000L);
  }

  @Test
  void closeWaitsForALocalSubscriberThatIsSlowToAnswer() throws Exception {
    Node busy = start();
    Subscriber subscriber = busy.subscribe("t");
    Semaphore freed = new Semaphore(0);
    CountDownLatch blocked = new CountDownLatch(1);
    Thread test = Thread.currentThread();
    busy.subscribe("block")
        .onAvailable(
            () -> {
              if (!Thread.currentThread().equals(test)) {
                blocked.countDown();
                freed.acquireUninterruptibly();
              }
            });
    busy.publisher("block").publish("its loop");
    blocked.await();

    Node node = start();
    Publisher publisher = node.publisher("t");
    publisher.publish("hi");
    boolean discoveredTooSoon = publisher.awaitDiscovery(Duration.ofMillis(1200));
    freed.release(100);
    node.close();

    assertThat(discoveredTooSoon).isFalse();
    assertThat(next(subscriber).text()).isEqualTo("hi");
  }

  @Test
  void theExitOfTheJvmFlushes() throws Exception {
    Subscriber subscriber = start().subscribe("t");
    assertThat(spawn("publish", "t", "last words").waitFor()).isZero();
    assertThat(next(subscriber).text()).isEqualTo("last words");
  }

  @Test
  void closeGivesUpOnASubscriberThatCrashed() throws Exception {
    Node crashing = start();
    crashing.subscribe("t");
    Node node = start();
    Publisher publisher = node.publisher("t");
    assertThat(publisher.awaitSubscribers(1, PATIENCE)).isTrue();
    crashing.abort();
    publisher.publish("unheard");
    assertThat(publisher.subscribers()).as("an abort says no goodbye").isEqualTo(1);

    Future<Boolean> closed =
        inBackground(
            () -> {
              node.close();
              return true;
            });
    assertThat(closed).succeedsWithin(PATIENCE);
  }

  @Test
  void aSubscriberThatClosesHasAcknowledgedAndIsForgotten() throws Exception {
    Node reader = start();
    Subscriber subscriber = reader.subscribe("t");
    Publisher publisher = start().publisher("t");
    publisher.publish("one");
    next(subscriber);
    reader.close();

    assertThat(publisher.flush(PATIENCE).complete()).isTrue();
    await().atMost(PATIENCE).until(() -> publisher.subscribers() == 0);
  }

  @Test
  void stoppingReleasesEveryWaiter() throws Exception {
    Node node = start();
    Subscriber subscriber = node.subscribe("a");
    Publisher publisher = node.publisher("b");
    Future<Message> receiving = inBackground(subscriber::receive);
    Future<Boolean> waiting = inBackground(() -> publisher.awaitSubscribers(1, Publisher.FOREVER));
    node.close();
    node.close();

    assertThatThrownBy(receiving::get).cause().hasMessageContaining("closed");
    assertThatThrownBy(waiting::get).cause().hasMessageContaining("closed");
    assertThatThrownBy(() -> publisher.publish("x")).hasMessageContaining("closed");
    assertThatThrownBy(() -> node.publisher("b")).hasMessageContaining("closed");
    assertThatThrownBy(() -> node.subscribe("a")).hasMessageContaining("closed");
    assertThat(subscriber.receive(PATIENCE)).isNull();
    assertThat(node.links()).isEmpty();
  }

  @Test
  void aFaultOnTheLoopStopsTheNodeAndFailsEveryWaiter() throws Exception {
    Node node = Node.start(options().name("rover").build());
    try {
      Subscriber bystander = node.subscribe("other");
      Future<Message> receiving = inBackground(bystander::receive);
      Publisher publisher = node.publisher("t");
      Future<Boolean> waiting =
          inBackground(() -> publisher.awaitSubscribers(9, Publisher.FOREVER));
      Subscriber subscriber = node.subscribe("t");
      subscriber.onAvailable(
          () -> {
            if (Thread.currentThread().getName().equals("dunlin-rover") && !subscriber.isClosed()) {
              throw new AssertionError("planted");
            }
          });
      publisher.publish("x");

      assertThatThrownBy(node.stopped()::get)
          .isInstanceOf(ExecutionException.class)
          .hasMessageContaining("planted");
      assertThatThrownBy(receiving::get).hasMessageContaining("planted");
      assertThatThrownBy(waiting::get).hasMessageContaining("planted");
      assertThatThrownBy(() -> publisher.publish("y")).hasMessageContaining("planted");
      assertThat(start(options().name("rover")).name()).isEqualTo("rover");
    } finally {
      node.abort();
    }
  }

  @Test
  void closeReturnsEvenIfMemoryRunsOutWhileAFaultIsHandled() throws Exception {
    Node node = Node.start(options().name("rover").build());
    Publisher publisher = node.publisher("t");
    Subscriber subscriber = node.subscribe("t");
    Thread waiter = new Thread(new FutureTask<>(() -> publisher.awaitSubscribers(9, PATIENCE)));
    waiter.start();
    await().until(() -> waiter.getState() == Thread.State.TIMED_WAITING);
    subscriber.onAvailable(
        () -> {
          if (Thread.currentThread().getName().equals("dunlin-rover") && !subscriber.isClosed()) {
            throw new Indescribable();
          }
        });
    publisher.publish("x");

    assertThat(node.stopped())
        .failsWithin(PATIENCE)
        .withThrowableThat()
        .withMessageContaining("fault");
    node.close();
    waiter.interrupt();
  }

  @Test
  void aDepartureWaitsOutADiscoveryThatIsLongerThanItsPatience(@TempDir Path folder)
      throws Exception {
    EngineConfig config =
        new EngineConfig(
            MESH,
            "rover",
            Routing.ODMRP,
            Duration.ofMinutes(1),
            1 << 20,
            Duration.ofSeconds(20),
            List.of(),
            1 << 20,
            QueueSettings.DEFAULTS,
            LockSettings.NONE,
            SiteSettings.NONE,
            Deadlines.NONE);
    Engine engine =
        new Engine(
            config,
            new byte[Engine.KEY_BYTES],
            new byte[Engine.SESSION_ID_BYTES],
            new SplittableRandom(1),
            (to, datagram, length) -> {},
            new Storage(new FileDisk(folder, () -> {}), new Boot(1, 0), 0, warning -> {}),
            0);
    Publication publication = engine.publish("t", 4, 0);
    publication.append(new byte[1], 0, 1, 0, 0);
    EventLoop loop = new EventLoop();
    try {
      Departure departure =
          new Departure(loop, engine, List.of(new Outbox(loop, "t", 4, publication, 1)));
      assertThat(departure.isReady(SECONDS.toNanos(1))).isFalse();
      assertThat(departure.isReady(SECONDS.toNanos(19))).isFalse();
      assertThat(departure.isReady(SECONDS.toNanos(21))).isTrue();
    } finally {
      loop.release();
    }
  }

  /** A fault whose first description runs out of memory. */
  private static final class Indescribable extends Error {
    private static final long serialVersionUID = 1;
    private final AtomicBoolean described = new AtomicBoolean();

    @Override
    public String getMessage() {
      if (!described.getAndSet(true)) {
        throw new OutOfMemoryError("planted");
      }
      return "planted";
    }
  }
}
