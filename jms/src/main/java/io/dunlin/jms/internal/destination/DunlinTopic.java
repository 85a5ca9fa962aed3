package io.dunlin.jms.internal.destination;

import jakarta.jms.Topic;

class DunlinTopic extends NamedDestination implements Topic {
  private static final long serialVersionUID = 1;

  DunlinTopic(String name) {
    super(name);
  }

  @Override
  public String getTopicName() {
    return name;
  }
}
