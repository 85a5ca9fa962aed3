package io.dunlin.node;

import io.dunlin.core.Engine;
import io.dunlin.core.EngineConfig;
import io.dunlin.core.base.Counter;
import io.dunlin.core.link.LinkStatus;
import io.dunlin.core.lock.LockSettings;
import io.dunlin.core.wire.NodeId;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;

/** Joins an engine to its loop, sockets and store, and takes them apart again. */
final class RunningNode implements Node {
  private static final Duration LOCAL_DISCOVERY = Duration.ofMillis(400);

  private final Options options;
  private final Resources resources;
  private final String name;
  private final NodeId id;
  private final EventLoop loop;
  private final Engine engine;
  private final byte[] key;
  private final Network network;
  private final Outboxes outboxes;
  private final Thread exitHook = new Thread(this::close, "dunlin-exit");

  /** Completes once everything has been given back. */
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  private final CompletableFuture<Void> stopped = new CompletableFuture<>();

  // For the loop alone.
  private final Set<InboxSubscriber> subscribers = new LinkedHashSet<>();
  private boolean closing;

  static Node start(Options options) {
    Resources resources = new Resources();
    boolean started = false;
    try {
      RunningNode node = new RunningNode(options, resources);
      node.run();
      started = true;
      return node;
    } catch (IOException e) {
      throw new DunlinException(
          "cannot open a UDP socket: " + Text.reason(e) + "; check that loopback is up", e);
    } finally {
      if (!started) {
        resources.close();
      }
    }
  }

  private RunningNode(Options options, Resources resources) throws IOException {
    this.options = options;
    this.resources = resources;
    key =
        options.keyFile().isPresent()
            ? MeshKey.read(options.keyFile().get())
            : UserFolder.key(UserFolder.locate(options));
    name = resources.add(Store.open(options)).name();
    loop = new EventLoop();
    resources.add(loop::release);

    SecureRandom random = new SecureRandom();
    byte[] sessionId = new byte[Engine.SESSION_ID_BYTES];
    random.nextBytes(sessionId);
    engine =
        new Engine(
            config(),
            key,
            sessionId,
            new SplittableRandom(random.nextLong()),
            UdpEndpoint::transmit,
            loop.nowNanos());
    id = engine.id();
    outboxes = new Outboxes(loop, engine, options.retentionBytes());
    network = resources.add(new Network(loop, engine));
  }

  private EngineConfig config() throws IOException {
    return new EngineConfig(
        options.mesh(),
        name,
        options.routing(),
        options.retention(),
        options.retentionBytes(),
        options.localOnly() ? LOCAL_DISCOVERY : EngineConfig.DEFAULT_DISCOVERY,
        UdpSocket.grantedReceiveBytes(),
        options.queues(),
        LockSettings.NONE);
  }

  private void run() throws IOException {
    network.open(options, key);
    loop.start("dunlin-".concat(name), engine, this::onStop);
    try {
      Runtime.getRuntime().addShutdownHook(exitHook);
    } catch (IllegalStateException e) {
      // The JVM is already exiting, and will halt when the caller's shutdown hook returns.
      outboxes.deliverBeforeReturning();
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public NodeId id() {
    return id;
  }

  @Override
  public Publisher publisher(String topic, int priority) {
    return outboxes.open(topic, priority);
  }

  @Override
  public Subscriber subscribe(String pattern, Acknowledgement acknowledgement) {
    Objects.requireNonNull(pattern, "pattern");
    return loop.call(
        () -> {
          if (closing) {
            throw loop.stoppedError();
          }
          // What was published before this call must not reach the new subscriber.
          outboxes.drain();
          return new InboxSubscriber(loop, engine, pattern, acknowledgement, subscribers);
        });
  }

  @Override
  public Queues queues() {
    throw new UnsupportedOperationException("queues are not wired in yet");
  }

  @Override
  public Map<Counter, Long> counters() {
    try {
      return loop.call(this::readCounters);
    } catch (DunlinException e) {
      awaitEnd();
      return readCounters();
    }
  }

  private Map<Counter, Long> readCounters() {
    Map<Counter, Long> totals = new EnumMap<>(Counter.class);
    for (Counter counter : Counter.values()) {
      totals.put(counter, engine.counters().get(counter));
    }
    return Collections.unmodifiableMap(totals);
  }

  @Override
  public List<LinkStatus> links() {
    try {
      return loop.call(() -> List.copyOf(engine.links()));
    } catch (DunlinException e) {
      return List.of();
    }
  }

  @Override
  public InetSocketAddress listenAddress() {
    List<InetSocketAddress> addresses = addresses();
    if (addresses.isEmpty()) {
      throw new DunlinException("node " + Text.quote(name) + " has no address; give it listen");
    }
    return addresses.get(0);
  }

  @Override
  public List<InetSocketAddress> addresses() {
    return loop.call(network::addresses);
  }

  @Override
  public CompletableFuture<Void> stopped() {
    return stopped.copy();
  }

  @Override
  public void close() {
    loop.execute(this::depart);
    awaitEnd();
  }

  private void depart() {
    if (closing) {
      return;
    }
    closing = true;
    // Subscribers go first, or two nodes that close together would each wait for the other to read.
    for (InboxSubscriber subscriber : List.copyOf(subscribers)) {
      subscriber.shut();
      subscriber.unsubscribe();
    }
    new Departure(loop, List.copyOf(outboxes.shut())).leaveWhenReady(engine);
  }

  @Override
  public void abort() {
    loop.stop();
    awaitEnd();
  }

  private void awaitEnd() {
    if (!loop.isCurrentThread()) {
      ended.join();
    }
  }

  private void onStop() {
    Throwable fault = loop.fault();
    try {
      outboxes.shut();
      subscribers.forEach(InboxSubscriber::shut);
      if (fault != null) {
        Log.LOG.error("node {} stopped on a fault", name, fault);
      }
      resources.close();
      Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException expected) {
      // The JVM is exiting, and the hook is what stopped this node.
    } finally {
      ended.complete(null);
      if (fault == null) {
        stopped.complete(null);
      } else {
        stopped.completeExceptionally(loop.stoppedError());
      }
    }
  }
}
