package io.dunlin.node;

import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds the logger, so that a node with nothing to say never pays for starting SLF4J. */
final class Log {
  static final Logger LOG = LoggerFactory.getLogger(Node.class);

  private Log() {}

  /** Lets one kind of warning through once a minute. For one thread. */
  static final class Throttle {
    private long nextNanos = Long.MIN_VALUE;

    boolean allows(long nowNanos) {
      if (nowNanos < nextNanos) {
        return false;
      }
      nextNanos = nowNanos + TimeUnit.MINUTES.toNanos(1);
      return true;
    }
  }
}
