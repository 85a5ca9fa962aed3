package io.dunlin.core.base;

/** Units and ends of the driver's monotonic time. */
public final class Nanos {
  public static final long MICRO = 1_000;
  public static final long MILLI = 1_000_000;
  public static final long SECOND = 1_000_000_000;
  public static final long NEVER = Long.MAX_VALUE;

  /** Before any start, yet safe to subtract from. */
  public static final long LONG_AGO = -(1L << 60);

  private Nanos() {}
}
