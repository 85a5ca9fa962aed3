package io.dunlin.core.stream;

/**
 * The writing end of one stream: this node's messages on one topic at one priority. Each method
 * that takes a time may set a timer or queue a frame, {@link #hasRoom} and {@link #discovered} too.
 * An {@code Engine.poll} must follow it before the driver sleeps, or the wake-up may never come.
 */
public interface Publication {
  /**
   * Whether the publisher may append now. False while it waits for a subscriber, which can change
   * after any {@code Engine.poll}. Appending regardless loses nothing, but unbounds memory.
   */
  boolean hasRoom(long nowNanos);

  /**
   * Copies one message into the log. Messages are numbered from 0.
   *
   * @param ttlMillis the age past which it is not delivered, or 0 for none
   * @param sentNanos when the application sent it
   */
  void append(byte[] payload, int offset, int length, long ttlMillis, long sentNanos);

  /** How many messages have been appended. */
  long published();

  /** How many subscriptions, on this node and others, are known to read this stream. */
  int subscribers();

  /** Whether subscribers that existed when this stream opened have had time to answer. */
  boolean discovered(long nowNanos);

  /** Asks subscribers to report promptly until they have acknowledged all appended so far. */
  void requestConfirmation(long nowNanos);

  /** How many messages have reached the inbox of every known subscriber on another node. */
  long received();

  /** How many messages every known subscriber has acknowledged. */
  long acknowledged();

  /**
   * A total that grows whenever a known subscriber reads or acknowledges more, within a message
   * too. Only its changes have meaning. It is prompt after {@link #requestConfirmation}.
   */
  long progress();

  /**
   * How many subscriptions have been closed, and lack an acknowledgement for some message appended
   * so far. None of them is also counted in {@link #subscribers} or {@link #abandoned}.
   */
  int leftEarly();

  /** How many subscribers lost messages: they fell behind retention, or fell silent for as long. */
  int abandoned();

  /** Drops what every known subscriber has read, for a stream that will have no others. */
  void dropRead(long nowNanos);

  /** Gives up this handle. The log stays readable for as long as it is retained. */
  void close();
}
