package io.dunlin.core;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Counters;
import io.dunlin.core.base.Nanos;
import io.dunlin.core.base.Timers;
import io.dunlin.core.base.Troubles;
import io.dunlin.core.link.Endpoint;
import io.dunlin.core.link.LinkStatus;
import io.dunlin.core.link.Links;
import io.dunlin.core.link.Transmitter;
import io.dunlin.core.lock.LockEnvironment;
import io.dunlin.core.lock.LockLayer;
import io.dunlin.core.lock.Locks;
import io.dunlin.core.queue.QueueLayer;
import io.dunlin.core.queue.Queues;
import io.dunlin.core.register.Registers;
import io.dunlin.core.site.SiteStatus;
import io.dunlin.core.store.Disk;
import io.dunlin.core.store.Journal;
import io.dunlin.core.store.Journals;
import io.dunlin.core.store.LogJournal;
import io.dunlin.core.store.Storage;
import io.dunlin.core.stream.Inbox;
import io.dunlin.core.stream.Publication;
import io.dunlin.core.stream.StreamSettings;
import io.dunlin.core.stream.Streams;
import io.dunlin.core.stream.Subscription;
import io.dunlin.core.stream.Topics;
import io.dunlin.core.survey.Surveys;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.RecordHeader;
import io.dunlin.core.wire.SealHeader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SplittableRandom;

/**
 * One node's protocol. A driver calls it from one thread, with a monotonic time that starts near
 * zero. After any batch of inputs, and when the last deadline passes, it calls {@link #poll}.
 */
public final class Engine {
  public static final int KEY_BYTES = 32;
  public static final int SESSION_ID_BYTES = SealHeader.SESSION_BYTES;

  /** The largest payload of one message: 128 MiB of body, and room for its headers. */
  public static final int MAX_PAYLOAD_BYTES = RecordHeader.MAX_PAYLOAD_BYTES;

  private static final long LONGEST_LEAVING = 3 * Nanos.SECOND;

  private final Timers timers = new Timers();
  private final Counters counters = new Counters();
  private final Troubles troubles = new Troubles();
  private final Links links;
  private final Streams streams;
  private final Journals journals;
  private final Locks locks;
  private final QueueLayer queues;
  private final Surveys surveys;
  private long leaveBy = Nanos.NEVER;
  private boolean left;

  /**
   * The session id must never have been used before under this key.
   *
   * @throws io.dunlin.core.store.StoreException if the store is refused
   */
  public Engine(
      EngineConfig config,
      byte[] meshKey,
      byte[] sessionId,
      SplittableRandom random,
      Transmitter transmitter,
      Storage storage,
      long nowNanos) {
    if (meshKey.length != KEY_BYTES || sessionId.length != SESSION_ID_BYTES) {
      throw new IllegalArgumentException("a key has 32 bytes, and a session id 16");
    }
    if (config.name().getBytes(StandardCharsets.UTF_8).length > EngineConfig.MAX_NAME_BYTES) {
      throw new IllegalArgumentException("a node's name may have at most 64 bytes");
    }
    Context context = new Context(timers, counters, troubles, random);
    links =
        new Links(
            context.fork(),
            new Links.Identity(
                config.mesh(),
                meshKey,
                sessionId,
                config.name(),
                config.sites().site(),
                config.sites().gateway()),
            config.receiveBufferBytes(),
            transmitter,
            storage.warnings());
    StreamSettings settings =
        new StreamSettings(
            config.name(),
            config.routing(),
            config.retention().toNanos(),
            config.retentionBytes(),
            config.discovery().toNanos(),
            config.latestOnly(),
            config.deadlines(),
            config.sites());
    streams = new Streams(context.fork(), settings, links);
    journals = new Journals(random.split(), storage.warnings());
    Journal journal = journals.open(storage.disk());
    locks =
        new LockLayer(
            new LockEnvironment(
                context.fork(),
                config.locks(),
                config.name(),
                links,
                streams.router(),
                streams.adverts(),
                () -> journal),
            nowNanos);
    QueueLayer.Below below = new QueueLayer.Below(links, streams, settings, journal, storage);
    queues = new QueueLayer(context.fork(), config.queues(), below, nowNanos);
    Surveys.Subject subject =
        new Surveys.Subject(
            config.mesh(), config.name(), config.queues().keeper(), links, streams, queues, locks);
    surveys = new Surveys(context.fork(), subject, storage.warnings(), nowNanos);
  }

  public NodeId id() {
    return links.self();
  }

  /** From now on, seals with the first of these keys, and opens with any of them. */
  public void replaceKeys(List<byte[]> meshKeys) {
    if (meshKeys.isEmpty() || meshKeys.stream().anyMatch(key -> key.length != KEY_BYTES)) {
      throw new IllegalArgumentException("a node needs a key, of 32 bytes");
    }
    links.replaceKeys(meshKeys);
  }

  /** Eight hexadecimal digits for each of those keys, which are safe to show. */
  public List<String> keyMarks() {
    return links.keyMarks();
  }

  /** Sizes a broadcast's parity for its worst recipient, and sends it to all: only a baseline. */
  public void useUniformParity() {
    links.useUniformParity();
  }

  /** Starts to look for neighbours in an interface's broadcast group. */
  public void addBroadcastGroup(Endpoint group, long nowNanos) {
    links.addBroadcastGroup(group, nowNanos);
  }

  public void removeBroadcastGroup(Endpoint group, long nowNanos) {
    links.removeBroadcastGroup(group, nowNanos);
  }

  /** Keeps greeting an address until it is removed, whether or not it answers. */
  public void addPeer(Endpoint peer, long nowNanos) {
    links.addPeer(peer, nowNanos);
  }

  /** Keeps every stream's discovery open, while the driver knows of a neighbour yet to answer. */
  public void holdDiscovery(boolean held, long nowNanos) {
    streams.holdDiscovery(held, nowNanos);
  }

  /** Stops greeting an address. A link to it lives on for as long as it answers. */
  public void removePeer(Endpoint peer) {
    links.removePeer(peer);
  }

  /**
   * Takes a datagram, whatever it holds. The array is not kept.
   *
   * @param from its source address, whether it came by unicast or by broadcast
   */
  public void onDatagram(Endpoint from, byte[] datagram, int length, long nowNanos) {
    if (!left) {
      links.onDatagram(from, datagram, length, nowNanos);
    }
  }

  /** Whether a deadline that {@link #poll} gave is too urgent to round up to a millisecond. */
  public boolean isExact(long deadlineNanos) {
    return timers.isExact(deadlineNanos);
  }

  /** Runs what is due, transmits what may go, and returns when to call again. */
  public long poll(long nowNanos) {
    if (left) {
      return Nanos.NEVER;
    }
    journals.runSynced(nowNanos);
    do {
      timers.runDue(nowNanos);
      links.transmit(nowNanos);
    } while (timers.nextDeadline() <= nowNanos);
    journals.flush(nowNanos);
    if (leaveBy != Nanos.NEVER && mayGo(nowNanos)) {
      links.sayGoodbye(nowNanos);
      left = true;
      return Nanos.NEVER;
    }
    long deadline = Math.min(timers.nextDeadline(), journals.nextDeadline());
    return nowNanos < leaveBy ? Math.min(deadline, leaveBy) : deadline;
  }

  private boolean mayGo(long nowNanos) {
    return nowNanos >= leaveBy
        ? journals.isSynced()
        : streams.isSettled() && links.isSettled() && journals.isSettled();
  }

  /**
   * Opens this node's stream for a topic and a priority from 0 to 9. Handles on the same pair share
   * one stream.
   *
   * @throws IllegalArgumentException if the topic is not a valid name
   * @throws IllegalStateException if this node has too many streams
   */
  public Publication publish(String topic, int priority, long nowNanos) {
    Topics.checkNotReserved(topic);
    return streams.publish(topic, priority, nowNanos);
  }

  /**
   * Subscribes to each message published from now on to a topic that matches.
   *
   * @throws IllegalArgumentException if the pattern is not valid
   * @throws IllegalStateException if this node has too many subscriptions
   */
  public Subscription subscribe(String pattern, Inbox inbox, long nowNanos) {
    Topics.checkNotReserved(pattern);
    return streams.subscribe(pattern, inbox, nowNanos);
  }

  /**
   * Begins a clean exit: ends every subscription, then tells publishers and neighbours. Keep
   * polling until {@link #hasLeft}, which takes a round trip or two, and never over three seconds
   * unless the disk has yet to sync.
   */
  public void leave(long nowNanos) {
    if (leaveBy == Nanos.NEVER) {
      leaveBy = nowNanos + LONGEST_LEAVING;
      queues.leave(nowNanos);
      streams.leave(nowNanos);
      journals.leave();
    }
  }

  public Queues queues() {
    return queues;
  }

  public Registers registers() {
    return queues.registers();
  }

  public Surveys surveys() {
    return surveys;
  }

  public SiteStatus site(long nowNanos) {
    return streams.sites().status(nowNanos);
  }

  public Locks locks() {
    return locks;
  }

  /** Opens a further store, which this engine polls and syncs until it is dropped. */
  public LogJournal openJournal(Disk disk) {
    return journals.open(disk);
  }

  public void dropJournal(LogJournal journal) {
    journals.drop(journal);
  }

  /** Whether each neighbour has acknowledged all that was sent to it alone. */
  public boolean areLinksSettled() {
    return links.isSettled();
  }

  public boolean hasLeft() {
    return left;
  }

  /** A driver may add what only it can know. */
  public Troubles troubles() {
    return troubles;
  }

  public Counters counters() {
    return counters;
  }

  public List<LinkStatus> links() {
    return links.status();
  }
}
