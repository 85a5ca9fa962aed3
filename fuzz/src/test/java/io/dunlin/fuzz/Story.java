package io.dunlin.fuzz;

import static io.dunlin.core.base.Nanos.MILLI;

import io.dunlin.core.Engine;
import io.dunlin.core.MemoryDisk;
import io.dunlin.core.lock.Claim;
import io.dunlin.core.lock.LockListener;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockRequest;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.lock.Locks;
import io.dunlin.core.lock.Protocol;
import io.dunlin.core.message.Envelope;
import io.dunlin.core.queue.Browser;
import io.dunlin.core.queue.Completion;
import io.dunlin.core.queue.Lease;
import io.dunlin.core.queue.Outgoing;
import io.dunlin.core.queue.Queues;
import io.dunlin.core.queue.Receiver;
import io.dunlin.core.queue.SubscriptionName;
import io.dunlin.core.queue.SubscriptionSpec;
import io.dunlin.core.store.Disk;
import io.dunlin.core.stream.Delivery;
import io.dunlin.core.stream.Gap;
import io.dunlin.core.stream.Inbox;
import io.dunlin.core.stream.Publication;
import io.dunlin.core.survey.MeshReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A few seconds in which three nodes use every feature. The same edits give the same run. */
final class Story implements Inbox, LockListener {
  static final int BEATS = 40;
  static final int FIRST_LOCKING = 8;

  private static final long BEAT = 200 * MILLI;
  private static final Completion IGNORE = outcome -> {};
  private static final SubscriptionName DURABLE = new SubscriptionName("client", "all", true);
  private static final SubscriptionName SHARED = new SubscriptionName("", "pool", false);

  final Air air;
  final List<Engine> engines = new ArrayList<>();
  final List<MeshReport> surveys = new ArrayList<>();
  final List<Disk> disks;

  private final Engine a;
  private final Engine b;
  private final Engine c;
  private final Map<Receiver, Queues> receivers = new LinkedHashMap<>();
  private final List<Publication> publications = new ArrayList<>();
  private final List<Claim> held = new ArrayList<>();
  private Browser browser;

  Story() {
    this(0, Stream.<Disk>generate(MemoryDisk::new).limit(Air.NAMES.size()).toList());
  }

  Story(int life, List<Disk> disks) {
    this.disks = disks;
    air = new Air(life);
    for (int node = 0; node < Air.NAMES.size(); node++) {
      engines.add(air.start(node, disks.get(node)));
    }
    a = engines.get(0);
    b = engines.get(1);
    c = engines.get(2);
  }

  /** Plays on, up to this beat. */
  void play(int until) {
    for (int beat = (int) (air.now / BEAT); beat < until; beat++) {
      long now = air.now;
      act(beat, now);
      if (beat < 28) {
        send(beat, now);
      }
      receivers.forEach((receiver, queues) -> consume(receiver, queues, now));
      List.copyOf(held).forEach(claim -> claim.release(now));
      held.clear();
      while (browser != null && browser.poll(now) != null) {}
      air.run(BEAT);
    }
  }

  private void act(int beat, long now) {
    switch (beat) {
      case 0 -> {
        publications.addAll(List.of(a.publish("t/x", 4, now), a.publish("latest", 4, now)));
        c.subscribe("#", this, now);
        subscribe(c, new SubscriptionSpec(DURABLE, "t/+", "", false, false), now);
        subscribe(b, new SubscriptionSpec(SHARED, "t/#", "JMSPriority > 1", true, false), now);
        c.queues().claimClientId("client", IGNORE, now);
      }
      case 4 -> receivers.put(c.queues().receive("jobs", "", () -> {}, now), c.queues());
      case 6 -> {
        browser = c.queues().browse("idle", "JMSType IS NULL", () -> {}, now);
        receivers.put(b.queues().receive("jobs", "x IS NULL", () -> {}, now), b.queues());
        a.queues().claimClientId("client", IGNORE, now);
        b.subscribe("t/x", this, now).close(now);
      }
      case FIRST_LOCKING, 14, 24 -> engines.forEach(engine -> lock(engine, now));
      case 12 -> a.surveys().survey("jobs", surveys::add, now);
      case 16 -> {
        c.locks().inspect("", ignore(), now);
        a.locks().forceRelease("COORDINATOR", "", "stuck", ignore(), now);
      }
      case 18 -> air.lastIsCutOff = true;
      case 23 -> air.lastIsCutOff = false;
      case 28 -> a.queues().windUp(now);
      case 32 -> {
        receivers.keySet().forEach(receiver -> receiver.close(now));
        receivers.clear();
      }
      case 33 -> c.queues().unsubscribe(DURABLE, IGNORE, now);
      case 36 -> a.leave(now);
      case 38 -> b.surveys().survey("", surveys::add, now);
      default -> {}
    }
  }

  private void subscribe(Engine engine, SubscriptionSpec spec, long now) {
    receivers.put(engine.queues().subscribe(spec, () -> {}, IGNORE, now), engine.queues());
  }

  private void send(int beat, long now) {
    byte[] body = Envelope.encodeBytes(new byte[beat % 9 == 5 ? 3_000 : 4]);
    publications.forEach(topic -> topic.append(body, 0, body.length, beat % 2 * 300L, now));
    if (beat % 2 == 0) {
      List<Outgoing> sends =
          List.of(message("jobs", beat, now), message("idle", 0, now), message("t/y", beat, now));
      a.queues().commit(sends, List.of(), IGNORE, now);
      b.queues().commit(List.of(message("jobs", 0, now)), List.of(), IGNORE, now);
    }
  }

  private static Outgoing message(String destination, int beat, long now) {
    byte[] body = Envelope.makePersistent(Envelope.encodeText("m"));
    long ttlMillis = beat % 6 == 4 ? 900 : 0;
    return new Outgoing(
        destination, destination.startsWith("t/"), 4, ttlMillis, now, body, 0, body.length);
  }

  private static void consume(Receiver receiver, Queues queues, long now) {
    List<Lease> leases = new ArrayList<>();
    for (Lease lease; leases.size() < 4 && (lease = receiver.poll(now)) != null; ) {
      leases.add(lease);
    }
    if (leases.isEmpty()) {
      receiver.isCurrent(now);
      return;
    }
    switch ((int) (now / BEAT % 5)) {
      case 0 -> queues.fail(leases, now);
      case 1 -> leases.forEach(lease -> queues.acknowledge(lease, now));
      case 2 -> queues.commit(List.of(), leases, IGNORE, now);
      default -> queues.commit(List.of(message("done", 0, now)), leases, IGNORE, now);
    }
  }

  private void lock(Engine engine, long now) {
    for (Protocol protocol : Protocol.values()) {
      LockRequest request = LockRequest.of(LockSpec.mutex(protocol.name())).withProtocol(protocol);
      engine.locks().acquire(request.withLease(Duration.ofSeconds(3)), this, now);
    }
  }

  private static <T> Locks.Reply<T> ignore() {
    return new Locks.Reply<>() {
      @Override
      public void onDone(T result, long nowNanos) {}

      @Override
      public void onFailed(LockProblem problem, long nowNanos) {}
    };
  }

  @Override
  public void onGranted(Claim claim, long nowNanos) {
    held.add(claim);
  }

  @Override
  public void onRefused(Claim claim, LockProblem problem, long nowNanos) {}

  @Override
  public void onLost(Claim claim, LockProblem problem, long nowNanos) {}

  @Override
  public void onMessage(Delivery delivery) {}

  @Override
  public void onGap(Gap gap) {}
}
