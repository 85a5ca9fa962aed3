package io.dunlin.core.lock;

import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.NEVER;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.lock.LockProblem.Kind;
import io.dunlin.core.lock.Locks.Reply;
import io.dunlin.core.lock.client.Coordinator;
import io.dunlin.core.lock.token.Tokens;
import io.dunlin.core.lock.voter.Voter;
import io.dunlin.core.lock.walk.Walk;
import io.dunlin.core.store.Boot;
import io.dunlin.core.store.Journal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lock layer's front. It makes each protocol only when that is first needed. */
public final class LockLayer implements Locks {
  private static final int MAX_CLAIMS = 100_000;
  private static final long LONGEST_WINDING_UP = 2 * SECOND;

  private final LockEnvironment environment;
  private final Walk walk;
  private final Map<Ticket, LockProtocol> tickets = new LinkedHashMap<>();
  private @Nullable Courier courier;
  private @Nullable Coordinator coordinator;
  private @Nullable Tokens tokens;
  private @Nullable Voter voter;
  private long windUpBy = NEVER;
  private boolean woundUp;

  public LockLayer(LockEnvironment environment, long nowNanos) {
    this.environment = environment;
    walk = new Walk(environment);
    if (environment.settings().voters().contains(environment.name())) {
      vote(environment.name(), environment.journal().get(), null, nowNanos);
    }
  }

  @Override
  public Claim acquire(LockRequest request, LockListener listener, long nowNanos) {
    Ticket ticket = new Ticket(environment, request, listener, this::onEnded);
    LockProblem problem = obstacle(request.protocol());
    if (problem != null) {
      ticket.fail(problem);
    } else if (tickets.size() >= MAX_CLAIMS) {
      ticket.fail(
          new LockProblem(
              Kind.FULL, "this node already has " + MAX_CLAIMS + " claims; release some first"));
    } else {
      LockProtocol protocol =
          switch (request.protocol()) {
            case COORDINATOR -> coordinator(nowNanos);
            case TOKEN -> tokens(nowNanos);
            case WALK -> walk;
          };
      tickets.put(ticket, protocol);
      protocol.open(ticket, nowNanos);
    }
    return ticket;
  }

  @Override
  public void inspect(String lock, Reply<LockReport> reply, long nowNanos) {
    LockSpec.checkText("a lock's name", lock);
    if (mayAsk(reply)) {
      coordinator(nowNanos).inspect(lock, reply, nowNanos);
    }
  }

  @Override
  public void forceRelease(
      String lock, String holder, String reason, Reply<List<ForcedRelease>> reply, long nowNanos) {
    LockSpec.checkText("a lock's name", lock);
    LockSpec.checkText("a holder's name", holder);
    LockSpec.checkText("a reason", reason);
    if (mayAsk(reply)) {
      coordinator(nowNanos).forceRelease(lock, holder, reason, reply, nowNanos);
    }
  }

  @Override
  public void addVoter(String name, Reply<List<String>> reply, long nowNanos) {
    reseat(name, true, reply, nowNanos);
  }

  @Override
  public void removeVoter(String name, Reply<List<String>> reply, long nowNanos) {
    reseat(name, false, reply, nowNanos);
  }

  @Override
  public void disconnect(Duration atMost, Reply<Integer> reply, long nowNanos) {
    if (mayAsk(reply)) {
      coordinator(nowNanos).disconnect(atMost, reply, nowNanos);
    }
  }

  @Override
  public void reconnect(long nowNanos) {
    if (coordinator != null) {
      coordinator.reconnect(nowNanos);
    }
  }

  @Override
  public void vote(String name, Journal journal, @Nullable Boot boot, long nowNanos) {
    if (voter != null || woundUp || !environment.settings().voters().contains(name)) {
      throw new IllegalStateException("this node cannot take the seat of '" + name + "'");
    }
    voter = new Voter(environment, courier(), journal, name, boot, nowNanos);
    if (coordinator != null) {
      coordinator.onLocalVoter(nowNanos);
    }
  }

  @Override
  public @Nullable LockReport table(long nowNanos) {
    return voter == null ? null : voter.table(nowNanos);
  }

  @Override
  public List<LockProblem> problems() {
    LockProblem problem = voter == null ? null : voter.problem();
    return problem == null ? List.of() : List.of(problem);
  }

  @Override
  public void windUp(long nowNanos) {
    if (windUpBy != NEVER) {
      return;
    }
    windUpBy = nowNanos + LONGEST_WINDING_UP;
    for (Ticket ticket : tickets.keySet()) {
      if (ticket.state() != Claim.State.HELD || !ticket.request().pinned()) {
        ticket.fail(closed());
      }
    }
    if (courier == null && tickets.isEmpty() && walk.isSettled()) {
      woundUp = true;
    } else {
      // Timers that are due together run in order of creation, so this follows the tickets' own.
      environment.context().timer(this::beginWindingUp).setSoon();
    }
  }

  @Override
  public boolean isWoundUp() {
    return woundUp;
  }

  private void beginWindingUp(long now) {
    protocols().forEach(protocol -> protocol.windUp(now));
    goOnWindingUp(now);
  }

  private void goOnWindingUp(long now) {
    boolean settled =
        protocols().stream().allMatch(LockProtocol::isSettled) && (voter == null || voter.finish());
    if (settled || now >= windUpBy) {
      if (voter != null) {
        voter.stop();
      }
      woundUp = true;
    } else {
      environment.context().timer(this::goOnWindingUp).set(now + MILLI);
    }
  }

  private List<LockProtocol> protocols() {
    return Stream.<LockProtocol>of(walk, tokens, coordinator).filter(Objects::nonNull).toList();
  }

  private void onEnded(Ticket ticket, long now) {
    LockProtocol protocol = tickets.remove(ticket);
    if (protocol != null) {
      protocol.close(ticket, now);
    }
  }

  private void reseat(String name, boolean add, Reply<List<String>> reply, long now) {
    LockSpec.checkText("a voter's name", name);
    if (environment.settings().soleVoterIsCertain()) {
      fail(
          reply, new LockProblem(Kind.NOT_CONFIGURED, "this mesh has no list of voters to change"));
    } else if (mayAsk(reply)) {
      coordinator(now).reseat(name, add, reply, now);
    }
  }

  private boolean mayAsk(Reply<?> reply) {
    LockProblem problem = obstacle(Protocol.COORDINATOR);
    if (problem != null) {
      fail(reply, problem);
    }
    return problem == null;
  }

  private void fail(Reply<?> reply, LockProblem problem) {
    environment.context().timer(now -> reply.onFailed(problem, now)).setSoon();
  }

  private @Nullable LockProblem obstacle(Protocol protocol) {
    if (windUpBy != NEVER) {
      return closed();
    }
    if (protocol != Protocol.WALK && environment.settings().voters().isEmpty()) {
      return new LockProblem(
          Kind.NOT_CONFIGURED,
          "locks on a network need voters; set 'voters' on every node to the same 3 or 5 names of nodes that stay up");
    }
    return null;
  }

  private static LockProblem closed() {
    return new LockProblem(Kind.CLOSED, "this node is closing");
  }

  private Courier courier() {
    if (courier == null) {
      courier = new Courier(environment);
    }
    return courier;
  }

  private Coordinator coordinator(long now) {
    if (coordinator == null) {
      coordinator = new Coordinator(environment, courier());
      if (voter != null) {
        coordinator.onLocalVoter(now);
      }
    }
    return coordinator;
  }

  private Tokens tokens(long now) {
    if (tokens == null) {
      tokens = new Tokens(environment, courier(), coordinator(now));
    }
    return tokens;
  }
}
