package io.dunlin.jms.internal.message;

import jakarta.jms.JMSException;

/** The session that delivered a message. */
public interface Acknowledger {
  void acknowledge() throws JMSException;
}
