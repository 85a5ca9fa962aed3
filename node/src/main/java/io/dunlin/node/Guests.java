package io.dunlin.node;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.dunlin.core.link.LinkStatus;
import io.dunlin.core.wire.NodeId;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Serves the unnamed stores that their processes have left with work undone. Each gets a node of
 * its own, a guest, whose one link is to the host. A guest leaves when it owes nothing, when a
 * starting process wants its store, or with the host. A store that only waits for unknown
 * subscriptions is visited again when the host hears of one. One thread does all this.
 */
final class Guests {
  /** Each takes nearly a megabyte, and hears the queries of all others. More stores take turns. */
  private static final int MAX_GUESTS = 16;

  private static final long TURN_NANOS = 2_000_000_000;
  private static final long SCAN_MILLIS = 500;

  /**
   * Looking costs an idle node more than all its traffic, so one that stays up looks less often.
   */
  private static final long SETTLED_SCAN_MILLIS = 3_000;

  private static final long YOUTH_NANOS = 20_000_000_000L;
  private static final long TEND_MILLIS = 50;

  /** Time for what a guest knows to reach the host, and for its last answers to arrive. */
  private static final long LINGER_NANOS = 300_000_000;

  /** How things stood when a guest left its store with nothing owed. */
  private record Visit(@Nullable FileTime markedAt, Set<String> subscriptions) {}

  private final RunningNode host;
  private final Options options;
  private final CountDownLatch dismissed = new CountDownLatch(1);
  private final CompletableFuture<Void> gone = new CompletableFuture<>();
  private volatile boolean aborted;

  private final Queue<Store> adopted = new ArrayDeque<>();
  private final List<Guest> guests = new ArrayList<>();
  private final Set<Path> unusable = new HashSet<>();
  private final Map<Path, Visit> visits = new HashMap<>();
  private int nextFolder;
  private boolean crowded;
  private boolean holding;

  Guests(RunningNode host, Options options) {
    this.host = host;
    this.options = options;
  }

  /** The first look is on this thread, so that discovery is held before anything can use it. */
  void start() {
    adopt();
    holding = !adopted.isEmpty();
    host.holdDiscovery(this, holding);
    Thread thread = new Thread(this::run, "dunlin-guests");
    thread.setDaemon(true);
    thread.start();
  }

  /** Has every guest close cleanly. */
  void dismiss() {
    dismissed.countDown();
  }

  boolean areGone() {
    return gone.isDone();
  }

  /** Stops what is left of them, as a crash would, and returns once their stores are free. */
  void abort() {
    aborted = true;
    dismiss();
    gone.join();
  }

  private void run() {
    long startNanos = System.nanoTime();
    long scannedNanos = startNanos;
    try {
      do {
        long now = System.nanoTime();
        if ((crowded && guests.size() < MAX_GUESTS)
            || now - scannedNanos >= MILLISECONDS.toNanos(SCAN_MILLIS)) {
          scannedNanos = now;
          adopt();
        }
        while (!adopted.isEmpty() && dismissed.getCount() > 0) {
          lodge(adopted.remove());
        }
        tend(System.nanoTime() - startNanos);
      } while (!dismissed.await(pauseMillis(System.nanoTime() - startNanos), MILLISECONDS));
      Set<String> known = host.duties().subscriptions();
      guests.forEach(guest -> guest.leave(known));
      while (!guests.isEmpty() && !aborted) {
        Thread.sleep(1);
        guests.removeIf(Guest::hasStopped);
      }
    } catch (DunlinException | InterruptedException e) {
      // The host has stopped.
    } finally {
      try {
        adopted.forEach(Resources::close);
        guests.forEach(guest -> guest.node.abort());
      } finally {
        gone.complete(null);
      }
    }
  }

  private long pauseMillis(long ageNanos) {
    if (!guests.isEmpty() || crowded) {
      return TEND_MILLIS;
    }
    return ageNanos < YOUTH_NANOS ? SCAN_MILLIS : SETTLED_SCAN_MILLIS;
  }

  private void adopt() {
    try {
      List<Path> folders = Store.folders(options);
      int left = folders.size();
      for (; left > 0 && guests.size() + adopted.size() < MAX_GUESTS; left--) {
        nextFolder %= folders.size();
        Path folder = folders.get(nextFolder++);
        if (!unusable.contains(folder)) {
          adopt(folder);
        }
      }
      crowded = left > 0 && folders.size() > MAX_GUESTS + 1;
    } catch (IOException e) {
      Log.LOG.debug("cannot list the stores", e);
    }
  }

  private void adopt(Path folder) {
    try {
      Store store = hasNoNews(folder) ? null : Store.adopt(folder);
      if (store != null) {
        visits.remove(folder);
        adopted.add(store);
      }
    } catch (IOException e) {
      passOver(folder, Text.reason(e));
    } catch (DunlinException e) {
      passOver(folder, e.getMessage());
    }
  }

  private boolean hasNoNews(Path folder) throws IOException {
    Visit visit = visits.get(folder);
    return visit != null
        && Objects.equals(visit.markedAt(), Store.markedAt(folder))
        && visit.subscriptions().containsAll(host.duties().subscriptions());
  }

  private void lodge(Store store) {
    try {
      guests.add(new Guest(host.startGuest(store), store));
    } catch (DunlinException e) {
      passOver(store.folder(), e.getMessage());
    } catch (OutOfMemoryError e) {
      passOver(store.folder(), "its backlog needs a larger heap (-Xmx)");
    }
  }

  private void passOver(Path folder, @Nullable String reason) {
    unusable.add(folder);
    if (host.isRunning()) {
      Log.LOG.warn("not serving the messages in {}: {}", folder, reason);
    }
  }

  private void tend(long sinceStartNanos) {
    guests.removeIf(Guest::hasStopped);
    boolean allLinked = true;
    if (!guests.isEmpty()) {
      Set<NodeId> linked = new HashSet<>();
      for (LinkStatus link : host.links()) {
        if (link.up()) {
          linked.add(link.node());
        }
      }
      for (Guest guest : guests) {
        guest.tend(linked.contains(guest.node.id()));
        allLinked &= guest.linked || guest.leaving;
      }
    }
    if (holding && (allLinked || sinceStartNanos > DiscoveryHolds.PATIENCE_NANOS)) {
      holding = false;
      host.holdDiscovery(this, false);
    }
  }

  private final class Guest {
    private final RunningNode node;
    private final Store store;
    private final CompletableFuture<Void> stopped;
    private boolean linked;
    private long linkedNanos;
    private long checkedNanos = System.nanoTime();
    private boolean wasIdle;
    private boolean leaving;

    Guest(RunningNode node, Store store) {
      this.node = node;
      this.store = store;
      stopped = node.stopped();
    }

    void tend(boolean linkIsUp) {
      long now = System.nanoTime();
      if (linkIsUp && !linked) {
        linked = true;
        linkedNanos = now;
      }
      try {
        if (!leaving && store.isWanted()) {
          answerPlea();
        }
        if (!leaving && now - checkedNanos >= LINGER_NANOS) {
          checkedNanos = now;
          leaveIfIdle();
          if (crowded && linked && now - linkedNanos >= TURN_NANOS && !leaving && !isAtWork()) {
            leave(Set.of());
          }
        }
      } catch (IOException | DunlinException e) {
        Log.LOG.debug("cannot tend {}", store.folder(), e);
      }
    }

    private void answerPlea() throws IOException {
      if (isAtWork()) {
        store.refuse();
      } else {
        leave(Set.of());
      }
    }

    /** A restart of their owner could bring messages that are with consumers a second time. */
    private boolean isAtWork() {
      return node.queues().backlogs().stream()
          .anyMatch(it -> it.leased() > 0 || (it.consumers() > 0 && it.messages() > 0));
    }

    private void leaveIfIdle() throws IOException {
      Set<String> known = host.duties().subscriptions();
      Duties duties = node.duties();
      boolean idle = linked && duties.areCoveredBy(known);
      if (idle && duties.backfill()) {
        long stayedNanos = System.nanoTime() - linkedNanos;
        idle =
            stayedNanos >= host.discovery().toNanos() && duties.subscriptions().containsAll(known);
      }
      if (idle && wasIdle) {
        visits.put(store.folder(), new Visit(Store.markedAt(store.folder()), known));
        leave(known);
      }
      wasIdle = idle;
    }

    void leave(Set<String> knownToHost) {
      if (!leaving) {
        leaving = true;
        boolean heard = linked && System.nanoTime() - linkedNanos >= LINGER_NANOS;
        node.beginClose(heard ? knownToHost : Set.of());
      }
    }

    boolean hasStopped() {
      boolean done = stopped.isDone();
      if (done && stopped.isCompletedExceptionally()) {
        unusable.add(store.folder());
      }
      return done;
    }
  }
}
