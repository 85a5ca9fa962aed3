package io.dunlin.core.wire;

/** Whether a stream's records can become not worth sending. It only ever moves down this list. */
public enum Freshness {
  LASTING(0),
  /** Some have a time to live. */
  PERISHABLE(1),
  /** Each is also superseded by the next. */
  LATEST_ONLY(2);

  private final int code;

  Freshness(int code) {
    this.code = code;
  }

  public int code() {
    return code;
  }

  static Freshness of(int code) {
    return code == 0 ? LASTING : code == 1 ? PERISHABLE : LATEST_ONLY;
  }
}
