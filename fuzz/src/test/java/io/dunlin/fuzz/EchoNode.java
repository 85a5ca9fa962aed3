package io.dunlin.fuzz;

import io.dunlin.core.base.Counter;
import io.dunlin.node.Node;
import io.dunlin.node.Options;
import io.dunlin.node.Publisher;
import io.dunlin.node.Subscriber;
import java.util.List;
import java.util.Map;

/** Prints its port, and answers each ping with its text and its counts of refused datagrams. */
public final class EchoNode {
  static final List<Counter> REFUSALS =
      List.of(
          Counter.DROP_MALFORMED,
          Counter.DROP_VERSION,
          Counter.DROP_FOREIGN_MESH,
          Counter.DROP_FORGED,
          Counter.DROP_UNVERIFIED,
          Counter.DROP_REPLAYED);

  private EchoNode() {}

  public static void main(String[] args) throws InterruptedException {
    Node node = Node.start(Options.fromUrl(args[0]));
    Subscriber pings = node.subscribe("ping");
    Publisher pongs = node.publisher("pong");
    System.out.println(node.listenAddress().getPort());
    while (true) {
      StringBuilder answer = new StringBuilder(pings.receive().text());
      Map<Counter, Long> counters = node.counters();
      REFUSALS.forEach(reason -> answer.append(' ').append(counters.getOrDefault(reason, 0L)));
      pongs.publish(answer.toString());
    }
  }
}
