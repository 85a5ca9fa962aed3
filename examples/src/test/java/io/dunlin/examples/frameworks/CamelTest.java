package io.dunlin.examples.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.examples.Child;
import io.dunlin.examples.LossyRelay;
import io.dunlin.jms.DunlinConnectionFactory;
import jakarta.jms.ConnectionFactory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;

class CamelTest extends LossyRelay {
  @Test
  void eachRequestGetsItsOwnReply() throws Exception {
    Child greeter = children.program(there(), Greeter.class);
    try (DunlinConnectionFactory factory = factoryHere();
        CamelContext camel = camel(factory)) {
      camel.start();
      ProducerTemplate template = camel.createProducerTemplate();
      greeter.awaitLine("ready");

      // Replies come on a temporary queue.
      List<CompletableFuture<Object>> replies =
          IntStream.range(0, 30)
              .mapToObj(n -> template.asyncRequestBody("jms:greet", "" + n))
              .toList();
      for (int n = 0; n < replies.size(); n++) {
        assertThat(replies.get(n).get()).isEqualTo("hello " + n);
      }
      assertThat(template.requestBody("jms:greet", Map.of("a", 1))).isEqualTo("hello {a=1}");

      // Replies come on a shared queue, and are picked out by selector.
      for (String name : List.of("one", "two")) {
        assertThat(template.requestBody("jms:greet?replyTo=greetings", name))
            .isEqualTo("hello " + name);
      }
    }
  }

  private static CamelContext camel(ConnectionFactory factory) {
    CamelContext camel = new DefaultCamelContext();
    camel.addComponent("jms", JmsComponent.jmsComponent(factory));
    return camel;
  }

  public static final class Greeter {
    public static void main(String[] args) throws Exception {
      try (CamelContext camel = camel(new DunlinConnectionFactory())) {
        RouteBuilder.addRoutes(
            camel, routes -> routes.from("jms:greet").transform().simple("hello ${body}"));
        camel.start();
        System.out.println("ready");
        System.in.readAllBytes();
      }
    }

    private Greeter() {}
  }
}
