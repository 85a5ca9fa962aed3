package io.dunlin.jms.internal.destination;

import jakarta.jms.JMSException;
import jakarta.jms.TemporaryQueue;

final class DunlinTemporaryQueue extends DunlinQueue implements TemporaryQueue {
  private static final long serialVersionUID = 1;

  DunlinTemporaryQueue(String name) {
    super(name);
  }

  @Override
  public void delete() throws JMSException {
    TemporaryDestinations.delete(name);
  }
}
