package io.dunlin.jms.internal.destination;

import jakarta.jms.JMSException;
import jakarta.jms.TemporaryTopic;

final class DunlinTemporaryTopic extends DunlinTopic implements TemporaryTopic {
  private static final long serialVersionUID = 1;

  DunlinTemporaryTopic(String name) {
    super(name);
  }

  @Override
  public void delete() throws JMSException {
    TemporaryDestinations.delete(name);
  }
}
