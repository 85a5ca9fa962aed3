package io.dunlin.jms.internal.client;

import jakarta.jms.IllegalStateException;
import java.util.Locale;

/** Which API made a connection or a session. The two old ones refuse each other's methods. */
public enum Domain {
  BOTH,
  TOPICS,
  QUEUES;

  /** Table 9-1. */
  void require(Domain needed) throws IllegalStateException {
    if (this != BOTH && this != needed) {
      throw new IllegalStateException(
          "this was created for "
              + name().toLowerCase(Locale.ROOT)
              + " only; use createConnection and createSession");
    }
  }
}
