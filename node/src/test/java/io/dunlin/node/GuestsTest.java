package io.dunlin.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

class GuestsTest extends TestMesh {
  private Path storeOf(Node node) {
    return home.resolve("dunlin/stores").resolve(MESH).resolve(node.name());
  }

  @Test
  void oneNodeServesEveryUnnamedBacklogWhateverItsOptionsAndNoNamedOne() throws Exception {
    List<Node> senders = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      senders.add(start(i == 4 ? options().name("rover") : options()));
      senders.get(i).queues().send("jobs", "job " + i);
    }
    senders.forEach(Node::abort);

    Node node = start(options().listen("127.0.0.1:0"));
    Receiver receiver = node.queues().receiver("jobs");
    List<String> jobs = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      jobs.add(consume(receiver));
    }
    assertThat(jobs).containsExactlyInAnyOrder("job 0", "job 1", "job 2", "job 3");
    assertThat(receiver.receiveIfAny(PATIENCE)).isNull();
    await().atMost(PATIENCE).until(() -> node.links().isEmpty());
    node.close();
    for (Node sender : senders) {
      await().untilAsserted(() -> assertThat(storeOf(sender).resolve("serve")).doesNotExist());
    }
  }

  @Test
  void moreStoresThanCanBeServedAtOnceTakeTurns() throws Exception {
    List<Node> senders = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      senders.add(start(options().local(false)));
    }
    senders.sort(Comparator.comparing(Node::name));
    for (Node sender : senders) {
      sender.queues().send(sender.name(), "waits");
    }
    senders.forEach(Node::abort);
    assertThat(consume(start().queues().receiver(senders.get(19).name()))).isEqualTo("waits");
  }

  @Test
  void runsBesideALongLivedNodeReuseOneStoreAndKeepTheirOrder() throws Exception {
    Node host = start();
    for (int i = 0; i < 2; i++) {
      Node sender = start();
      assertThat(sender.name()).endsWith("-2");
      sender.queues().send("jobs", "job " + i);
      sender.close();
      await().atMost(PATIENCE).until(() -> Files.exists(storeOf(sender).resolve("guest")));
    }
    Receiver receiver = host.queues().receiver("jobs");
    Received first = next(receiver);
    assertThat(start().name()).as("beside a guest that is at work").endsWith("-3");
    assertThat(List.of(first.text(), consume(receiver))).containsExactly("job 0", "job 1");
    assertThat(first.deliveryCount()).isOne();
  }

  @Test
  void aDurableSubscriptionIsFoundAgainFromAnotherStore() throws Exception {
    Node first = start(options().local(false));
    Node second = start(options().local(false));
    second.queues().subscribe("log", "t");
    second.close();
    first.close();
    Node publisher = start(options().name("rover"));
    publisher.queues().send(Draft.toTopic("t", "while away"));

    Node back = start();
    assertThat(back.name()).isEqualTo(first.name());
    assertThat(consume(back.queues().subscribe("log", "t"))).isEqualTo("while away");
  }

  @Test
  void aSubscriptionThatIsHeardOfLateIsBackfilledFromAStoppedStore() throws Exception {
    Node away = start(options().name("base").local(false));
    away.queues().subscribe("log", "t");
    away.close();
    Node host = start();
    Node publisher = start();
    publisher.queues().send(Draft.toTopic("t", "unheard"));
    publisher.close();
    Path guest = storeOf(publisher).resolve("guest");
    await().pollInterval(Duration.ofMillis(10)).atMost(PATIENCE).until(() -> Files.exists(guest));
    await().atMost(PATIENCE).until(() -> Files.notExists(guest) && host.links().isEmpty());

    Queues back = start(options().name("base")).queues();
    assertThat(consume(back.subscribe("log", "t"))).isEqualTo("unheard");
  }

  @Test
  void aStoreOfAnotherVersionIsPassedOverUntouched() throws IOException, InterruptedException {
    Path other = Files.createDirectories(home.resolve("dunlin/stores").resolve(MESH + "/old-1"));
    Path format = Files.writeString(other.resolve("format"), "2\n");
    Path marker = Files.createFile(other.resolve("serve"));
    Queues queues = start().queues();
    queues.send("jobs", "x");
    assertThat(consume(queues.receiver("jobs"))).isEqualTo("x");
    assertThat(other.toFile().listFiles())
        .containsExactlyInAnyOrder(format.toFile(), marker.toFile());
  }
}
