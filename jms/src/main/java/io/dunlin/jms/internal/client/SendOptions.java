package io.dunlin.jms.internal.client;

import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import java.util.concurrent.TimeUnit;

/** How one message is sent. The checks are apart from the record, as they throw JMSException. */
record SendOptions(
    int deliveryMode, int priority, long ttlMillis, long delayMillis, boolean withoutId) {
  static final int MAX_PRIORITY = 9;

  /** A century: as good as for ever, and safe to add to a clock in nanoseconds. */
  private static final long MAX_MILLIS = TimeUnit.DAYS.toMillis(36_525);

  static long bounded(long millis) {
    return Math.max(0, Math.min(millis, MAX_MILLIS));
  }

  static int checkDeliveryMode(int mode) throws JMSException {
    if (mode != DeliveryMode.PERSISTENT && mode != DeliveryMode.NON_PERSISTENT) {
      throw new JMSException(mode + " is not a delivery mode; use PERSISTENT or NON_PERSISTENT");
    }
    return mode;
  }

  static int checkPriority(int priority) throws JMSException {
    if (priority < 0 || priority > MAX_PRIORITY) {
      throw new JMSException(priority + " is not a priority; use 0 to " + MAX_PRIORITY);
    }
    return priority;
  }
}
