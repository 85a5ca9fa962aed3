package io.dunlin.node;

import org.jspecify.annotations.Nullable;

/** A bad option, name or argument: trying again with the same input cannot work. */
public final class UsageException extends DunlinException {
  private static final long serialVersionUID = 1;

  public UsageException(String message) {
    super(message);
  }

  public UsageException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
