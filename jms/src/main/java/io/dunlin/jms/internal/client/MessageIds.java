package io.dunlin.jms.internal.client;

import io.dunlin.core.message.Envelope;
import io.dunlin.jms.internal.message.DunlinMessage;
import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** Numbers one connection's messages. The random source also tells noLocal which are its own. */
final class MessageIds {
  private static final SecureRandom RANDOM = new SecureRandom();

  /** Never 0, which is what a message with no id reads as. */
  private final long source = RANDOM.nextLong() | 1;

  private final AtomicLong issued = new AtomicLong();
  private volatile boolean required;

  void assign(DunlinMessage message, boolean unwanted) {
    if (unwanted && !required) {
      message.setJMSMessageID(null);
    } else {
      message.setId(source, issued.incrementAndGet());
    }
  }

  /** From now on every message gets an id, whatever its producer hints, and can be recognised. */
  Predicate<Envelope> recogniser() {
    required = true;
    return envelope -> envelope.idSource() == source;
  }
}
