package io.dunlin.core.stream;

/** One subscriber's reading of every stream whose topic matches its pattern. */
public interface Subscription {
  /** An inbox is handed about this much beyond what has been acknowledged. */
  int PREFETCH_BYTES = 1 << 20;

  /** What each message counts for against {@link #PREFETCH_BYTES}, beside its payload. */
  int MESSAGE_OVERHEAD_BYTES = 64;

  /**
   * Says that the application has finished with the oldest {@code messages} of its inbox. That
   * frees prefetch, and shows publishers that this subscriber is advancing.
   */
  void acknowledge(int messages, long nowNanos);

  void close(long nowNanos);
}
