package io.dunlin.sim.swarm;

import io.dunlin.core.lock.LockRequest;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.lock.Protocol;
import io.dunlin.sim.Incarnation;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.lock.LockUser;
import io.dunlin.sim.lock.LockWorkload;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** A few locks drawn from the seed, and applications that ask for them over and over. */
final class LockClients {
  private enum Kind {
    MUTEX,
    SEMAPHORE,
    GROUPS,
    READ_WRITE
  }

  private final Simulation sim;
  private final Dice dice;
  private final LockWorkload load;
  private final Protocol protocol;
  private final List<Kind> kinds = new ArrayList<>();
  private final List<LockUser> users = new ArrayList<>();
  private final List<SimNode> barredFromPinning = new ArrayList<>();
  private final Queue<Runnable> ambushes = new ArrayDeque<>();
  private final Duration lease;
  private final int permits;
  private final int shortestHoldMillis;
  private final int longestHoldMillis;
  private final int longestRestMillis;
  private final double pinnedShare;
  private final double severalShare;
  private final double impatientShare;
  private final double coordinatorShare;
  private boolean calm;
  private boolean stopped;

  LockClients(Simulation sim, Dice dice, LockWorkload load, Protocol protocol, LockTheme theme) {
    this.sim = sim;
    this.dice = dice;
    this.load = load;
    this.protocol = protocol;
    for (int i = dice.scale(1, 4); i > 0; i--) {
      kinds.add(dice.pick(List.of(Kind.values())));
    }
    lease = dice.millis(3000, 7000);
    permits = dice.between(2, 3);
    boolean mixed = theme == LockTheme.MIXED;
    longestHoldMillis = mixed && dice.chance(0.4) ? 300 : 3 * (int) lease.toMillis();
    shortestHoldMillis = longestHoldMillis / (mixed || theme == LockTheme.SLUGGISH ? 30 : 3);
    longestRestMillis = dice.scale(300, 5000);
    pinnedShare = protocol == Protocol.COORDINATOR && dice.chance(0.25) ? 0.2 : 0;
    severalShare = protocol != Protocol.TOKEN && dice.chance(0.6) ? 0.4 : 0;
    impatientShare = dice.chance(0.5) ? 0.3 : 0;
    coordinatorShare = protocol == Protocol.TOKEN && dice.chance(0.15) ? 0.3 : 0;
  }

  Duration lease() {
    return lease;
  }

  boolean hasSemaphore() {
    return kinds.contains(Kind.SEMAPHORE);
  }

  /** Whether two protocols share the locks, and so keep no single line. */
  boolean mixesProtocols() {
    return coordinatorShare > 0;
  }

  /** Runs an action just after the next grant, unless the calm comes first. */
  void ambush(Runnable action) {
    ambushes.add(action);
  }

  /** Starts this life's applications. */
  void startOn(SimNode node) {
    for (int i = dice.chance(0.3) ? 2 : 1; i > 0; i--) {
      restThenAsk(node, node.incarnation());
    }
  }

  /** The names of the nodes that now believe that they hold a lock. */
  List<String> holders() {
    return users.stream().filter(LockUser::holds).map(user -> user.attempt().node()).toList();
  }

  /** An operator will release whatever this node has pinned, and could not tell old from new. */
  void barFromPinning(SimNode node) {
    barredFromPinning.add(node);
  }

  /** From now on holds are short, so that the lines drain. */
  void calm() {
    calm = true;
    ambushes.clear();
    users.forEach(user -> user.holdFor(hold()));
    users.stream().filter(LockUser::holds).forEach(user -> sim.after(hold(), user::release));
  }

  void stop() {
    stopped = true;
  }

  private void restThenAsk(SimNode node, Incarnation life) {
    Duration rest = dice.millis(20, longestRestMillis);
    sim.after(rest, () -> life.run(() -> ask(node, life)));
  }

  private void ask(SimNode node, Incarnation life) {
    if (stopped) {
      return;
    }
    LockRequest request =
        new LockRequest(
            locks(),
            dice.chance(coordinatorShare) ? Protocol.COORDINATOR : protocol,
            lease,
            dice.chance(pinnedShare) && !barredFromPinning.contains(node),
            dice.chance(impatientShare / 2),
            !dice.chance(impatientShare));
    LockUser user = load.ask(node, request).holdFor(hold()).then(() -> restThenAsk(node, life));
    user.whenGranted(this::springAmbush);
    if (dice.chance(impatientShare)) {
      user.giveUpAfter(dice.millis(1, 5000));
    }
    users.removeIf(LockUser::hasEnded);
    users.add(user);
  }

  private void springAmbush() {
    if (!ambushes.isEmpty()) {
      ambushes.remove().run();
    }
  }

  private Duration hold() {
    return calm ? dice.millis(100, 1000) : dice.millis(shortestHoldMillis, longestHoldMillis);
  }

  /** Several come in either order, which would deadlock if they were taken one by one. */
  private List<LockSpec> locks() {
    int first = dice.between(0, kinds.size() - 1);
    int count = dice.chance(severalShare) ? dice.between(1, kinds.size()) : 1;
    List<LockSpec> locks = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      locks.add(lock((first + i) % kinds.size()));
    }
    return locks;
  }

  private LockSpec lock(int index) {
    String name = "lock" + index;
    return switch (kinds.get(index)) {
      case MUTEX -> LockSpec.mutex(name);
      case SEMAPHORE -> LockSpec.semaphore(name, permits);
      case GROUPS -> LockSpec.group(name, dice.pick(List.of("x", "x", "y", "z")));
      case READ_WRITE -> dice.chance(0.7) ? LockSpec.group(name, "read") : LockSpec.mutex(name);
    };
  }

  @Override
  public String toString() {
    return kinds
        + (mixesProtocols() ? " by two protocols" : "")
        + " on a lease of "
        + lease.toMillis()
        + " ms";
  }
}
