package io.dunlin.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.node.Node;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class NodeCommandTest extends CommandFixture {
  @Test
  void itRelaysAndTellsOfItsNeighbours() throws Exception {
    try (Node left = Node.start(options().name("left").listen("127.0.0.1:0").build());
        Node right = Node.start(options().name("right").listen("127.0.0.1:0").build())) {
      Run relay = dunlin("node", "--peer", address(left), "--peer", address(right)).ready();
      relay.says("neighbour left is up").says("neighbour right is up");
      var subscriber = right.subscribe("t");
      left.publisher("t").publish("across");
      assertThat(subscriber.receive(Duration.ofSeconds(30)).text()).isEqualTo("across");
      right.close();
      relay.says("neighbour right is gone");
      assertThat(relay.stop().exits(0).out()).isEmpty();
    }
  }

  @Test
  void itReportsDropsAndCountersAtExit() throws Exception {
    try (DatagramSocket stranger = new DatagramSocket(0, InetAddress.getLoopbackAddress());
        Node witness = Node.start(options().listen("127.0.0.1:0").build())) {
      stranger.setSoTimeout(30_000);
      String peers = "127.0.0.1:" + stranger.getLocalPort() + "," + address(witness);
      Run node = dunlin("node", "--peer", peers, "--stats").ready();
      DatagramPacket greeting = new DatagramPacket(new byte[2000], 2000);
      stranger.receive(greeting);
      stranger.send(new DatagramPacket(greeting.getData(), 2, greeting.getSocketAddress()));
      stranger.receive(greeting);
      node.says("is up");
      assertThat(node.stop().exits(0).err())
          .contains("dunlin: drop_malformed 1\n", "dunlin: dropped: 1 malformed");
    }
  }

  private static String address(Node node) {
    return "127.0.0.1:" + node.listenAddress().getPort();
  }
}
