package io.dunlin.core;

import io.dunlin.core.base.Counters;
import io.dunlin.core.link.Endpoint;
import io.dunlin.core.link.LinkStatus;
import io.dunlin.core.link.Transmitter;
import io.dunlin.core.stream.Inbox;
import io.dunlin.core.stream.Publication;
import io.dunlin.core.stream.Subscription;
import io.dunlin.core.wire.NodeId;
import java.util.List;
import java.util.SplittableRandom;

/**
 * One node's protocol. A driver calls it from one thread, with a monotonic time that starts near
 * zero. After any batch of inputs, and when the last deadline passes, it calls {@link #poll}.
 */
@SuppressWarnings("DoNotCallSuggester")
public final class Engine {
  public static final int KEY_BYTES = 32;
  public static final int SESSION_ID_BYTES = 16;

  /** The largest payload of one message: 128 MiB of body, and room for its headers. */
  public static final int MAX_PAYLOAD_BYTES = 129 << 20;

  /** The session id must never have been used before under this key. */
  public Engine(
      EngineConfig config,
      byte[] meshKey,
      byte[] sessionId,
      SplittableRandom random,
      Transmitter transmitter,
      long nowNanos) {}

  public NodeId id() {
    throw new UnsupportedOperationException();
  }

  /** Starts to look for neighbours in an interface's broadcast group. */
  public void addBroadcastGroup(Endpoint group, long nowNanos) {}

  public void removeBroadcastGroup(Endpoint group, long nowNanos) {}

  /** Keeps greeting an address until it is removed, whether or not it answers. */
  public void addPeer(Endpoint peer, long nowNanos) {}

  /** Stops greeting an address. A link to it lives on for as long as it answers. */
  public void removePeer(Endpoint peer) {}

  /**
   * Takes a datagram, whatever it holds. The array is not kept.
   *
   * @param from its source address, whether it came by unicast or by broadcast
   */
  public void onDatagram(Endpoint from, byte[] datagram, int length, long nowNanos) {}

  /** Runs what is due, transmits what may go, and returns when to call again. */
  public long poll(long nowNanos) {
    throw new UnsupportedOperationException();
  }

  /**
   * Opens this node's stream for a topic and a priority from 0 to 9. Handles on the same pair share
   * one stream.
   *
   * @throws IllegalArgumentException if the topic is not a valid name
   * @throws IllegalStateException if this node has too many streams
   */
  public Publication publish(String topic, int priority, long nowNanos) {
    throw new UnsupportedOperationException();
  }

  /**
   * Subscribes to each message published from now on to a topic that matches.
   *
   * @throws IllegalArgumentException if the pattern is not valid
   * @throws IllegalStateException if this node has too many subscriptions
   */
  public Subscription subscribe(String pattern, Inbox inbox, long nowNanos) {
    throw new UnsupportedOperationException();
  }

  /**
   * Begins a clean exit: ends every subscription, then tells publishers and neighbours. Keep
   * polling until {@link #hasLeft}, which takes a round trip or two, and never over three seconds.
   */
  public void leave(long nowNanos) {}

  public boolean hasLeft() {
    throw new UnsupportedOperationException();
  }

  public Counters counters() {
    throw new UnsupportedOperationException();
  }

  public List<LinkStatus> links() {
    throw new UnsupportedOperationException();
  }
}
