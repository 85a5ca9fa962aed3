package io.dunlin.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.examples.chat.Chat;
import io.dunlin.examples.spring.Warehouse;
import io.dunlin.jms.DunlinConnectionFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.jms.core.JmsTemplate;

class ExamplesTest extends LossyRelay {
  @Test
  void whoeverComesBackToTheChatGetsWhatWasSaidMeanwhile() throws Exception {
    Child alice = children.example(here(), Chat.class, "alice");
    Child bob = children.example(there(), Chat.class, "bob");
    alice.awaitLine("You are alice");
    bob.awaitLine("You are bob");
    alice.type("anyone?");
    bob.awaitLine("alice: anyone?");
    bob.type("back soon");
    bob.endInput();
    assertThat(bob.awaitExit()).isZero();
    alice.awaitLine("bob: back soon");

    alice.type("you missed this");
    alice.endInput();
    assertThat(alice.awaitExit()).isZero();
    Child bobAgain = children.example(there(), Chat.class, "bob").awaitLine("you missed this");

    assertThat(heardBy(alice)).containsExactly("bob: back soon");
    assertThat(heardBy(bob)).containsExactly("alice: anyone?");
    assertThat(heardBy(bobAgain)).containsExactly("alice: you missed this");
  }

  /** The template opens a connection for every call, and a consumer for every receive. */
  @Test
  void aTransactedListenerServesATemplateAndRollsBackWhatItCannotShip() throws Exception {
    Child warehouse = children.example(there(), Warehouse.class);
    List<String> orders = IntStream.range(0, 20).mapToObj(n -> n + " bolts").toList();
    try (DunlinConnectionFactory factory = factoryHere()) {
      JmsTemplate jms = new JmsTemplate(factory);
      orders.subList(0, 10).forEach(order -> jms.convertAndSend("orders", order));
      jms.convertAndSend("orders", "a unicorn");
      orders.subList(10, 20).forEach(order -> jms.convertAndSend("orders", order));

      assertThat(receive(jms, "shipments", orders.size()))
          .isEqualTo(orders.stream().map(order -> "shipped " + order).toList());
      assertThat(receive(jms, "DLQ.orders", 1)).containsExactly("a unicorn");
      // An invoice that escaped one of the ten rollbacks would come before this order's.
      jms.convertAndSend("orders", "the last");
      assertThat(receive(jms, "invoices", orders.size()))
          .isEqualTo(orders.stream().map(order -> "invoice for " + order).toList());
      assertThat(receive(jms, "invoices", 1)).containsExactly("invoice for the last");
    }
    assertThat(warehouse.output())
        .filteredOn(line -> line.startsWith("Caused by") && line.contains("out of stock"))
        .hasSize(10);
    warehouse.askToStop();
    assertThat(warehouse.awaitExit()).isEqualTo(128 + 15);
  }

  private static List<String> heardBy(Child chat) {
    return chat.output().stream().filter(line -> line.matches("(alice|bob): .*")).toList();
  }

  private static List<Object> receive(JmsTemplate jms, String queue, int count) {
    List<Object> bodies = new ArrayList<>();
    while (bodies.size() < count) {
      bodies.add(jms.receiveAndConvert(queue));
    }
    return bodies;
  }
}
