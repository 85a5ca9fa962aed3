package io.dunlin.examples.spring;

import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.stereotype.Component;

/** Turns each order into a shipment and an invoice. */
@Component
class Shipping {
  private final JmsTemplate jms;

  Shipping(JmsTemplate jms) {
    this.jms = jms;
  }

  /**
   * Boot's listeners are transacted: taking the order and both sends happen together, or not at
   * all. After a throw the order comes again, and after ten it goes to the queue DLQ.orders.
   */
  @JmsListener(destination = "orders")
  void ship(String order) {
    jms.convertAndSend("invoices", "invoice for " + order);
    if (order.contains("unicorn")) {
      throw new IllegalArgumentException("out of stock: " + order);
    }
    jms.convertAndSend("shipments", "shipped " + order);
  }
}
