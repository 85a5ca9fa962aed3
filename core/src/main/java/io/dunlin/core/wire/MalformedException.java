package io.dunlin.core.wire;

/** Bytes that do not follow the wire format. That is normal input, so no stack trace is taken. */
public final class MalformedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MalformedException(String cause) {
    super(cause, null, false, false);
  }
}
