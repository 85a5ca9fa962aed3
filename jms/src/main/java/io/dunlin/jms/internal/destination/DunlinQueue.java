package io.dunlin.jms.internal.destination;

import jakarta.jms.Queue;

class DunlinQueue extends NamedDestination implements Queue {
  private static final long serialVersionUID = 1;

  DunlinQueue(String name) {
    super(name);
  }

  @Override
  public String getQueueName() {
    return name;
  }
}
