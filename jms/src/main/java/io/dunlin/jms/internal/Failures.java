package io.dunlin.jms.internal;

import io.dunlin.core.queue.Outcome;
import io.dunlin.node.DunlinException;
import io.dunlin.node.RequestException;
import io.dunlin.node.UsageException;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ResourceAllocationException;
import org.jspecify.annotations.Nullable;

/** Builds the exceptions that several parts throw. */
public final class Failures {
  private Failures() {}

  public static <E extends JMSException> E caused(E failure, Exception cause) {
    failure.setLinkedException(cause);
    failure.initCause(cause);
    return failure;
  }

  /** For a cause whose message is already written for the user. */
  public static JMSException of(Exception cause) {
    String reason = cause.getMessage();
    if (!(cause instanceof RequestException request)) {
      return caused(new JMSException(reason), cause);
    }
    String code = request.status().name();
    return caused(
        switch (request.status()) {
          case BUSY, FULL -> new ResourceAllocationException(reason, code);
          case MISSING -> new InvalidDestinationException(reason, code);
          case DONE, REFUSED, UNKNOWN, CONFLICT -> new JMSException(reason, code);
        },
        cause);
  }

  public static boolean hasStatus(@Nullable Throwable failure, Outcome.Status status) {
    return failure instanceof RequestException request && request.status() == status;
  }

  /** For the node's refusal to send or consume, where bad usage can only be a bad name. */
  public static JMSException ofDestination(DunlinException cause) {
    return cause instanceof UsageException
        ? caused(new InvalidDestinationException(cause.getMessage()), cause)
        : of(cause);
  }

  public static MessageFormatException noMessage() {
    return new MessageFormatException("the message is null; create one to send");
  }

  public static ResourceAllocationException overSessionLimit(String what, long limitBytes) {
    return new ResourceAllocationException(
        "this session holds over "
            + limitBytes
            + " bytes of "
            + what
            + "; acknowledge or commit sooner, or raise session-limit");
  }

  public static JMSException interrupted(String doing, InterruptedException cause) {
    Thread.currentThread().interrupt();
    return caused(new JMSException("interrupted while " + doing), cause);
  }

  public static IllegalStateException closed(String what) {
    return new IllegalStateException("this " + what + " is closed; create another");
  }

  public static JMSException noServerFacilities() {
    return new JMSException(
        "Dunlin does not support the optional facilities for application servers;"
            + " set a listener on a consumer");
  }
}
