package io.dunlin.bench.systems;

import io.dunlin.bench.cases.Case;
import io.dunlin.node.Message;
import io.dunlin.node.Node;
import io.dunlin.node.Options;
import io.dunlin.node.Publisher;
import io.dunlin.node.Subscriber;
import java.util.Map;
import java.util.stream.IntStream;

/** Dunlin through its Java API, on its defaults. Overriding settings are its options. */
public record DunlinApi() implements Contender {
  public static final String NAME = "DunlinAPI";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean suits(Case benchCase) {
    // It differs from JMS only at the two ends, which show where nothing else is the limit.
    return !benchCase.selector()
        && benchCase.network().hops() == 1
        && benchCase.network().clean()
        && benchCase.subscribers() <= 3;
  }

  @Override
  public double warmUpSeconds(Case benchCase) {
    return new Dunlin().warmUpSeconds(benchCase);
  }

  @Override
  public Map<String, String> settings(Case benchCase) {
    return Map.of();
  }

  @Override
  public Transport open(Seat seat) {
    Options.Builder options = Options.builder();
    Dunlin.options(seat).forEach(options::set);
    return new Member(Node.start(options.build()), seat.benchCase().topics());
  }

  private record Member(Node node, int topics) implements Transport {
    @Override
    public Sender sender(Topic topic) {
      Publisher[] publishers =
          IntStream.range(0, topics)
              .mapToObj(index -> node.publisher(topic.name() + "/" + index))
              .toArray(Publisher[]::new);
      Rota rota = new Rota(topics);
      return bytes -> publishers[rota.next()].publish(bytes);
    }

    @Override
    public void subscribe(Topic topic, Receiver receiver) {
      Subscriber subscriber = node.subscribe(topic.name() + (topics > 1 ? "/#" : "/0"));
      Transport.keepReceiving(
          () -> {
            Message message = subscriber.receive();
            byte[] body = message.bytes();
            receiver.onMessage(body, 0, body.length);
          });
    }

    @Override
    public void close() {
      node.close();
    }
  }
}
