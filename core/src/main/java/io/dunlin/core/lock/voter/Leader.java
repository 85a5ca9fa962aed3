package io.dunlin.core.lock.voter;

import static io.dunlin.core.base.Nanos.MILLI;

import io.dunlin.core.base.Counter;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.lock.Courier;
import io.dunlin.core.lock.LockEnvironment;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockProblem.Kind;
import io.dunlin.core.lock.LockReport;
import io.dunlin.core.lock.raft.Replica;
import io.dunlin.core.lock.raft.Seat;
import io.dunlin.core.lock.table.Command;
import io.dunlin.core.lock.table.Op;
import io.dunlin.core.lock.table.Place;
import io.dunlin.core.lock.table.Reports;
import io.dunlin.core.lock.table.Standing;
import io.dunlin.core.lock.table.Standing.Status;
import io.dunlin.core.lock.table.Table;
import io.dunlin.core.lock.table.TableFrames.Answer;
import io.dunlin.core.lock.table.TableFrames.Ask;
import io.dunlin.core.store.Journal;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.WireWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One term of leading: puts what nodes ask into the log, tells them the outcome, and times leases.
 */
final class Leader implements Table.Observer {
  private static final int MAX_PENDING = 200_000;
  private static final int ENTRY_BYTES = 4 << 10;

  private static final LockProblem DISK_FULL =
      new LockProblem(
          Kind.FULL, "the leading voter cannot write to its disk; free some space there");

  private final LockEnvironment environment;
  private final Courier courier;
  private final Journal journal;
  private final String name;
  private final Table table;
  private final Replica replica;
  private final Leases leases;
  private final RollCall rollCall;
  private final Reseating reseating;
  private final Queue<Command> pending = new ArrayDeque<>();
  private final List<Runnable> unconfirmed = new ArrayList<>();
  private final List<Runnable> confirming = new ArrayList<>();
  private final Timer proposer;
  private long now;

  Leader(
      LockEnvironment environment,
      Courier courier,
      Journal journal,
      String name,
      Table table,
      Replica replica,
      Seating seating,
      @Nullable LeaseLedger ledger,
      long now) {
    this.environment = environment;
    this.courier = courier;
    this.journal = journal;
    this.name = name;
    this.table = table;
    this.replica = replica;
    this.now = now;
    proposer = environment.context().timer(this::propose);
    leases = new Leases(environment, ledger, this::submit);
    rollCall = new RollCall(environment.context(), this::submit, this);
    reseating = new Reseating(name, table, replica, seating);
    table.places().forEach(place -> leases.inherit(place, now));
    table.observe(this);
  }

  static List<String> names(List<Seat> seats) {
    return seats.stream().map(Seat::name).sorted().toList();
  }

  static Command charter(long group, Replica replica) {
    return new Command(new NodeId(0), 0, new Op.Charter(0, group, names(replica.voters())));
  }

  /** Gives the time at which the log's next entry is applied. */
  void setTime(long nowNanos) {
    now = nowNanos;
  }

  void serve(NodeId from, Ask ask, long nowNanos) {
    for (Op op : ask.ops()) {
      Command command = new Command(from, ask.stamp(), op);
      if (pending.size() >= MAX_PENDING) {
        environment.context().count(Counter.DROP_OVERFLOW);
      } else if (op instanceof Op.Reseat) {
        reseating.request(command);
        onceConfirmed(reseating::onConfirmed);
      } else if (op instanceof Op.Take && !journal.reserve(ENTRY_BYTES)) {
        tell(from, Standing.refusing(command, DISK_FULL));
      } else if (!(op instanceof Op.Lapse || op instanceof Op.Charter)) {
        submit(command);
      }
    }
  }

  /** Acts once a majority has shown that this voter still leads. */
  void onceConfirmed(Runnable action) {
    if (unconfirmed.isEmpty()) {
      submit(charter(table.group(), replica));
    }
    if (unconfirmed.size() < 64) {
      unconfirmed.add(action);
    }
  }

  void onSettled() {
    proposer.setSoon();
  }

  boolean isIdle() {
    return pending.isEmpty() && replica.mayPropose();
  }

  void stop() {
    table.observe(Table.NOBODY);
    proposer.cancel();
    leases.stop();
    rollCall.stop();
  }

  @Override
  public void tell(NodeId node, Standing standing) {
    WireWriter body = new Answer(table.group(), standing).body();
    replica.whenDurable(() -> courier.send(node, FrameType.LOCK_ANSWER, body));
  }

  @Override
  public void onHeard(Place place) {
    leases.restart(place, now);
    rollCall.onHeard(place, now);
  }

  @Override
  public void onGone(Place place) {
    leases.forget(place);
    rollCall.forget(place);
  }

  @Override
  public void onNear(Place place) {
    rollCall.call(place, leases.heardAt(place), now);
  }

  @Override
  public void onInspect(Command command, String lock) {
    WireWriter result = new WireWriter();
    Reports.write(report(lock, now), result);
    tell(command.node(), Standing.answering(command, Status.DONE, result));
  }

  LockReport report(String lock, long at) {
    return Reports.of(
        table, lock, name, names(replica.voters()), place -> (at - leases.heardAt(place)) / MILLI);
  }

  private void submit(Command command) {
    pending.add(command);
    proposer.setSoon();
  }

  private void propose(long nowNanos) {
    if (!replica.mayPropose()) {
      return;
    }
    confirming.forEach(Runnable::run);
    confirming.clear();
    reseating.advance(this, nowNanos);
    if (replica.mayPropose() && !pending.isEmpty()) {
      WireWriter entry = new WireWriter();
      while (!pending.isEmpty() && entry.size() < ENTRY_BYTES) {
        pending.remove().write(entry);
      }
      confirming.addAll(unconfirmed);
      unconfirmed.clear();
      replica.propose(entry.toByteArray());
    }
  }
}
