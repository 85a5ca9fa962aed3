package io.dunlin.node;

import io.dunlin.core.Engine;
import io.dunlin.core.EngineConfig;
import io.dunlin.core.base.Counter;
import io.dunlin.core.link.LinkStatus;
import io.dunlin.core.store.StoreException;
import io.dunlin.core.survey.MeshReport;
import io.dunlin.core.survey.NodeReport;
import io.dunlin.core.wire.NodeId;
import io.dunlin.node.spi.Clock;
import io.dunlin.node.spi.Killed;
import io.dunlin.node.spi.Simulator;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Joins an engine to its loop, sockets and store, and takes them apart again. */
final class RunningNode implements Node {
  private static final Duration LOCAL_DISCOVERY = Duration.ofMillis(400);
  private static final Duration SETTLING_AT_EXIT = Duration.ofSeconds(1);
  private static final long ANSWERS_NANOS = 10_000_000_000L;
  private static final long GOODBYE_NANOS = 4_000_000_000L;

  private final Options options;
  private final Ground ground;
  private final Duration discovery;
  private final NodeId id;
  private final EventLoop loop;
  private final Engine engine;
  private final DiscoveryHolds holds;
  private final Outboxes outboxes;
  private final EngineQueues queues;
  private final FileTransfers files;
  private final EngineLocks locks;
  private final Thread exitHook = new Thread(this::closeAtExit, "dunlin-exit");

  /** Completes once everything has been given back. */
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private final Queue<Runnable> beforeClose = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Guests guests;
  private volatile boolean isGuest;

  // For the loop alone.
  private final Set<InboxSubscriber> subscribers = new LinkedHashSet<>();
  private Set<String> knownElsewhere = Set.of();
  private boolean closing;

  static Node start(Options options) {
    Simulator simulator = Simulator.forNewNode();
    if (simulator != null) {
      Ground ground = new SimulatedGround(simulator.admit(options));
      return start(options.onSimulatedNetwork(), ground, EngineConfig.DEFAULT_DISCOVERY);
    }
    MachineGround ground = MachineGround.open(options);
    Duration discovery = options.localOnly() ? LOCAL_DISCOVERY : EngineConfig.DEFAULT_DISCOVERY;
    RunningNode node = start(options, ground, discovery);
    if (options.name().isEmpty()) {
      Guests guests = new Guests(node, options);
      node.guests = guests;
      guests.start();
    }
    try {
      Runtime.getRuntime().addShutdownHook(node.exitHook);
    } catch (IllegalStateException e) {
      // The JVM is already exiting, and will halt when the caller's shutdown hook returns.
      node.outboxes.deliverBeforeReturning();
    }
    return node;
  }

  /** Starts a node that serves a store through this one. The store is closed if that fails. */
  RunningNode startGuest(Store adopted) {
    MachineGround machine = (MachineGround) ground;
    HostPort address;
    try {
      address = loop.call(machine::addressForGuests);
    } catch (DunlinException e) {
      Resources.close(adopted);
      throw e;
    }
    Options its = options.forGuest(adopted.name(), address);
    RunningNode guest = start(its, machine.forGuest(its, adopted), discovery);
    guest.isGuest = true;
    return guest;
  }

  private static RunningNode start(Options options, Ground ground, Duration discovery) {
    boolean started = false;
    try {
      RunningNode node = new RunningNode(options, ground, discovery);
      ground.start(node.loop, node.engine, node.holds, node::onStop);
      started = true;
      return node;
    } catch (StoreException e) {
      throw new DunlinException(String.valueOf(e.getMessage()), e);
    } catch (IOException e) {
      throw new DunlinException(
          "cannot open a UDP socket: " + Text.reason(e) + "; check that loopback is up", e);
    } finally {
      if (!started) {
        Resources.close(ground);
      }
    }
  }

  private RunningNode(Options options, Ground ground, Duration discovery) throws IOException {
    this.options = options;
    this.ground = ground;
    this.discovery = discovery;
    loop = ground.newLoop();
    engine = ground.newEngine(config(), loop);
    id = engine.id();
    outboxes = new Outboxes(loop, engine, options.retentionBytes());
    queues = new EngineQueues(loop, engine, ground.syncs(), outboxes);
    files =
        new FileTransfers(
            this,
            loop,
            outboxes,
            event -> engine.counters().add(event, 1),
            ground.spool(),
            options.retention());
    holds = new DiscoveryHolds(loop, engine);
    locks =
        new EngineLocks(
            loop, engine, ground.syncs(), options, ground.name(), ground::hasOtherVoters);
  }

  private EngineConfig config() throws IOException {
    return new EngineConfig(
        options.mesh(),
        ground.name(),
        options.routing(),
        options.retention(),
        options.retentionBytes(),
        discovery,
        options.latestOnly(),
        ground.receiveBufferBytes(),
        options.queues(),
        options.locks(),
        options.sites(),
        options.deadlines());
  }

  @Override
  public String name() {
    return ground.name();
  }

  @Override
  public NodeId id() {
    return id;
  }

  @Override
  public Clock clock() {
    return loop.clock();
  }

  @Override
  public Publisher publisher(String topic, int priority) {
    return outboxes.open(topic, priority, queues.commits(), files);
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
          return new InboxSubscriber(loop, engine, pattern, acknowledgement, subscribers, files);
        });
  }

  @Override
  public Queues queues() {
    return queues;
  }

  @Override
  public Registers registers() {
    return queues.registers();
  }

  @Override
  public Locks locks() {
    return locks;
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
  public NodeReport report() {
    return loop.call(() -> engine.surveys().report(loop.nowNanos()));
  }

  @Override
  public MeshReport survey(String focus) throws InterruptedException {
    CompletableFuture<MeshReport> answer = new CompletableFuture<>();
    loop.call(
        () ->
            Refusals.translate(
                () -> {
                  engine.surveys().survey(focus, answer::complete, loop.nowNanos());
                  return true;
                }));
    loop.await(now -> answer.isDone(), Publisher.FOREVER);
    return answer.join();
  }

  @Override
  public List<String> keyMarks() {
    return loop.call(engine::keyMarks);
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
      throw new DunlinException("node " + Text.quote(name()) + " has no address; give it listen");
    }
    return addresses.get(0);
  }

  @Override
  public List<InetSocketAddress> addresses() {
    return loop.call(ground::addresses);
  }

  @Override
  public CompletableFuture<Void> stopped() {
    return stopped.copy();
  }

  boolean isRunning() {
    return loop.isRunning();
  }

  void holdDiscovery(Object holder, boolean held) {
    loop.callIfRunning(() -> holds.set(holder, held));
  }

  Duties duties() {
    return loop.call(() -> Duties.of(engine));
  }

  Duration discovery() {
    return discovery;
  }

  @Override
  public void beforeClose(Runnable action) {
    beforeClose.add(action);
  }

  private void runBeforeClose() {
    if (!loop.isCurrentThread()) {
      for (Runnable action = beforeClose.poll(); action != null; action = beforeClose.poll()) {
        action.run();
      }
    }
  }

  @Override
  public void close() {
    runBeforeClose();
    beginClose(Set.of());
    awaitEnd();
  }

  /** Lets threads that hold messages acknowledge them, or each would be delivered again. */
  private void closeAtExit() {
    runBeforeClose();
    locks.onJvmExit();
    try {
      loop.callIfRunning(queues::shutReceivers);
      loop.await(now -> queues.leases().areSettled(), SETTLING_AT_EXIT);
    } catch (DunlinException | InterruptedException e) {
      // It has stopped, or must close at once.
    }
    close();
  }

  /** Closes without waiting. Another store knows these subscriptions, so this one need not. */
  void beginClose(Set<String> known) {
    loop.execute(
        () -> {
          if (!closing) {
            closing = true;
            knownElsewhere = known;
            depart();
          }
        });
  }

  private void depart() {
    // Consumers go first, or two nodes that close together would each wait for the other to read.
    for (InboxSubscriber subscriber : List.copyOf(subscribers)) {
      subscriber.shut();
      subscriber.unsubscribe();
    }
    List<Outbox> streams = List.copyOf(outboxes.shut());
    Guests lodgers = guests;
    Exit exit =
        locks
            .depart(new Exit(loop))
            .thenAtMost(ANSWERS_NANOS, queues::shut, now -> queues.isAnswered())
            .then(() -> new Departure(loop, engine, streams)::isReady)
            .then(queues::windUp, now -> engine.queues().isWoundUp());
    if (lodgers != null) {
      // They take this node's last acknowledgements, and need it to reach a keeper.
      exit.then(lodgers::dismiss, now -> lodgers.areGone());
    }
    exit.thenAtMost(GOODBYE_NANOS, () -> engine.leave(loop.nowNanos()), now -> engine.hasLeft())
        .run();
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

  private void accountForStore() {
    Duties duties = Duties.of(engine);
    if (duties.areCoveredBy(knownElsewhere) && !duties.backfill()) {
      Resources.close(ground::markUnneeded);
    }
    boolean offline = options.localOnly() && !options.local();
    String remains = isGuest || offline ? "" : Remains.describe(queues.backlogs(), options);
    if (!remains.isEmpty()) {
      Log.LOG.info("{}", remains);
    }
  }

  private void onStop() {
    Throwable fault = loop.fault();
    try {
      outboxes.shut();
      subscribers.forEach(InboxSubscriber::shut);
      queues.onStop();
      locks.onStop();
      if (fault != null && !(fault instanceof Killed)) {
        Log.LOG.error("node {} stopped on a fault", name(), fault);
      } else if (fault == null && engine.hasLeft()) {
        accountForStore();
      }
    } finally {
      release(fault);
    }
  }

  private void release(@Nullable Throwable fault) {
    try {
      if (guests != null) {
        guests.abort();
      }
      Resources.close(ground);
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
