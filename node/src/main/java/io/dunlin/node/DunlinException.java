package io.dunlin.node;

import org.jspecify.annotations.Nullable;

/** A failure whose message is one line for the user: the cause, then what to do. */
public class DunlinException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public DunlinException(String message) {
    super(message);
  }

  public DunlinException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
