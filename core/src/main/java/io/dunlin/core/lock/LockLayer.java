package io.dunlin.core.lock;

import io.dunlin.core.lock.LockProblem.Kind;
import io.dunlin.core.lock.walk.Walk;
import io.dunlin.core.store.Journal;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The lock layer's front. It makes each protocol only when that is first needed. */
public final class LockLayer implements Locks {
  private static final int MAX_CLAIMS = 100_000;

  private final LockEnvironment environment;
  private final Map<Protocol, LockProtocol> protocols = new EnumMap<>(Protocol.class);
  private final Set<Ticket> tickets = new LinkedHashSet<>();
  private boolean windingUp;

  public LockLayer(LockEnvironment environment, long nowNanos) {
    this.environment = environment;
    protocols.put(Protocol.WALK, new Walk(environment));
  }

  @Override
  public Claim acquire(LockRequest request, LockListener listener, long nowNanos) {
    Ticket ticket = new Ticket(environment, request, listener, this::onEnded);
    LockProtocol protocol = protocols.get(request.protocol());
    if (windingUp) {
      ticket.fail(new LockProblem(Kind.CLOSED, "this node is closing"));
    } else if (tickets.size() >= MAX_CLAIMS || protocol == null) {
      ticket.fail(new LockProblem(Kind.UNSUPPORTED, "this protocol is not wired in yet"));
    } else {
      tickets.add(ticket);
      protocol.open(ticket, nowNanos);
    }
    return ticket;
  }

  private void onEnded(Ticket ticket, long now) {
    LockProtocol protocol = protocols.get(ticket.request().protocol());
    if (tickets.remove(ticket) && protocol != null) {
      protocol.close(ticket, now);
    }
  }

  @Override
  public void inspect(String lock, Reply<LockReport> reply, long nowNanos) {
    throw notYet();
  }

  @Override
  public void forceRelease(
      String lock, String holder, String reason, Reply<List<ForcedRelease>> reply, long nowNanos) {
    throw notYet();
  }

  @Override
  public void addVoter(String name, Reply<List<String>> reply, long nowNanos) {
    throw notYet();
  }

  @Override
  public void removeVoter(String name, Reply<List<String>> reply, long nowNanos) {
    throw notYet();
  }

  @Override
  public void disconnect(Duration atMost, Reply<Integer> reply, long nowNanos) {
    throw notYet();
  }

  @Override
  public void reconnect(long nowNanos) {
    throw notYet();
  }

  @Override
  public void vote(String voter, Journal journal, long nowNanos) {
    throw notYet();
  }

  @Override
  public List<LockProblem> problems() {
    return List.of();
  }

  @Override
  public void windUp(long nowNanos) {
    windingUp = true;
  }

  @Override
  public boolean isWoundUp() {
    return windingUp;
  }

  private static UnsupportedOperationException notYet() {
    return new UnsupportedOperationException("the coordinator is not wired in yet");
  }
}
