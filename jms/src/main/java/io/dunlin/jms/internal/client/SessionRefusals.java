package io.dunlin.jms.internal.client;

import io.dunlin.jms.internal.Failures;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.MessageListener;
import org.jspecify.annotations.Nullable;

/** The part of a session that is optional (chapter 11), and that Dunlin does not have. */
abstract class SessionRefusals extends SessionMessages {
  @Override
  public final @Nullable MessageListener getMessageListener() throws JMSException {
    checkOpen();
    return null;
  }

  /** Pools clear the listener of each session that they take back. */
  @Override
  public final void setMessageListener(@Nullable MessageListener listener) throws JMSException {
    checkOpen();
    if (listener != null) {
      throw Failures.noServerFacilities();
    }
  }

  @Override
  public final void run() {
    throw new JMSRuntimeException(Failures.noServerFacilities().getMessage());
  }
}
