package io.dunlin.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dunlin.core.base.Counter;
import io.dunlin.core.link.LinkStatus;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NetworkTest extends TestMesh {
  private static List<String> neighbours(Node node) {
    return node.links().stream().filter(LinkStatus::up).map(LinkStatus::name).toList();
  }

  private static void assertCarries(Node from, Node to) throws InterruptedException {
    try (Subscriber subscriber = to.subscribe("t");
        Publisher publisher = from.publisher("t")) {
      publisher.publish("hello");
      assertThat(next(subscriber).text()).isEqualTo("hello");
    }
  }

  @Test
  void withNoOptionsANodeIsBoundToLoopbackAlone() {
    assertThat(start().addresses())
        .extracting(address -> address.getAddress().getHostAddress())
        .containsExactly("127.0.0.1");
  }

  @Test
  void nodesThatStartTogetherInAFreshFolderAllFindEachOther() throws Exception {
    int count = 5;
    CyclicBarrier together = new CyclicBarrier(count);
    List<Future<Node>> starts = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      starts.add(
          inBackground(
              () -> {
                together.await();
                return start();
              }));
    }
    for (Future<Node> start : starts) {
      Node node = start.get();
      await().atMost(PATIENCE).until(() -> neighbours(node).size() == count - 1);
    }
  }

  @Test
  void thePortOfAStaleEntryIsNeverGreeted() throws Exception {
    Node first = start();
    try (DatagramChannel stranger = DatagramChannel.open()) {
      stranger
          .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
          .configureBlocking(false);
      String entry = registered().get(0).toString();
      Path stale = Path.of(entry.replaceAll("\\d+$", "" + stranger.socket().getLocalPort()));
      Files.createFile(stale);

      assertCarries(start(), first);
      assertThat(stale).doesNotExist();
      assertThat(stranger.receive(ByteBuffer.allocate(1))).isNull();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1", "::1"})
  void peersMakeAnExactChainThatRelays(String host) throws Exception {
    assumeTrue(NetworkInterface.getByInetAddress(InetAddress.getByName(host)) != null);
    Node relay = start(options().name("relay").listen(new HostPort(host, 0).toString()));
    Node left = start(options().peer(addressOf(relay)));
    Node right = start(options().peer(addressOf(relay)));
    await().atMost(PATIENCE).until(() -> neighbours(relay).size() == 2);

    assertCarries(left, right);
    assertThat(neighbours(left)).containsExactly("relay");
    assertThat(left.links().get(0).endpoint().maxDatagramBytes()).isBetween(1200, 16_000);
  }

  @Test
  void aPeerThatRestartsOnItsPortIsFoundAgain() throws Exception {
    Node base = start(options().name("base").listen("127.0.0.1:0"));
    String address = addressOf(base);
    Node rover = start(options().peer(address));
    await().atMost(PATIENCE).until(() -> neighbours(rover).contains("base"));
    base.abort();

    Node again = start(options().name("base").listen(address));
    await().atMost(PATIENCE).until(() -> neighbours(again).contains(rover.name()));
    assertCarries(again, rover);
  }

  @Test
  void shortLivedNodesThatJoinAndLeaveHoldUpNeitherDeliveryNorAFlush() throws Exception {
    Node steady = start();
    try (Subscriber subscriber = start().subscribe("t");
        Publisher publisher = steady.publisher("t")) {
      for (int visit = 0; visit < 6; visit++) {
        Node visitor = start();
        Subscriber passing = visitor.subscribe("t");
        publisher.publish("during " + visit);
        next(passing);
        visitor.close();

        publisher.publish("after " + visit);
        assertThat(next(subscriber).text()).isEqualTo("during " + visit);
        assertThat(next(subscriber).text()).isEqualTo("after " + visit);
        // A visitor that was still counted on would hold this up for the whole retention time.
        assertThat(publisher.flush(PATIENCE).complete()).isTrue();
      }
    }
    assertThat(neighbours(steady)).hasSize(1);
  }

  @Test
  void aRateCapHoldsBackWhatIsSentToItsPeerAlone() throws Exception {
    Node slow = start(options().name("slow").listen("127.0.0.1:0"));
    Node fast = start(options().name("fast").listen("127.0.0.1:0"));
    Node sender =
        start(
            options()
                .peer(addressOf(slow))
                .peer(addressOf(fast))
                .rate(addressOf(slow) + " = 0.8 Mbit/s"));
    try (Subscriber subscriber = slow.subscribe("t");
        Publisher publisher = sender.publisher("t")) {
      long start = System.nanoTime();
      publisher.publish("x".repeat(100_000));
      next(subscriber);
      // A busy machine can only make it slower.
      assertThat(System.nanoTime() - start).isGreaterThan(900_000_000L);
    }
    assertCarries(sender, fast);
    assertThat(sender.links())
        .allMatch(link -> link.capBitsPerSecond() == (link.name().equals("slow") ? 800_000 : 0));
  }

  @ParameterizedTest
  @CsvSource({
    "2MB, write it like 64kbit",
    "2000000, write it like 64kbit",
    "1kbit, at least 8kbit",
    "wlan9=2Mbit, not an interface or a peer"
  })
  void aRateThatCannotBeMeantIsRefused(String rate, String advice) {
    assertThatThrownBy(() -> options().rate(rate).build())
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(advice);
  }

  @Test
  void anotherKeyIsCountedAndMakesNoLink() {
    Path otherKey = home.resolve("other.key");
    MeshKey.generate(otherKey);
    Node node = start(options().listen("127.0.0.1:0"));
    start(options().keyFile(otherKey).peer(addressOf(node)));

    await().atMost(PATIENCE).until(() -> node.counters().get(Counter.DROP_FORGED) > 0);
    assertThat(neighbours(node)).isEmpty();
  }

  @Test
  void junkIsDroppedAndTheNodeCarriesOn() throws Exception {
    Node node = start();
    Random random = new Random(1);
    try (DatagramSocket socket =
        new DatagramSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
      for (int length : new int[] {0, 1, 2, 30, 100, 1500, 9000}) {
        byte[] junk = new byte[length];
        random.nextBytes(junk);
        socket.send(new DatagramPacket(junk, length, node.listenAddress()));
      }
    }
    await().atMost(PATIENCE).until(() -> drops(node) == 7);
    assertCarries(start(), node);
  }

  private static long drops(Node node) {
    return node.counters().entrySet().stream()
        .filter(total -> total.getKey().name().startsWith("DROP_"))
        .mapToLong(total -> total.getValue())
        .sum();
  }
}
