package io.dunlin.core.lock.token;

import static io.dunlin.core.base.Nanos.NEVER;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.lock.Claim;
import io.dunlin.core.lock.Fence;
import io.dunlin.core.lock.LockEnvironment;
import io.dunlin.core.lock.LockListener;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockRequest;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.lock.Protocol;
import io.dunlin.core.lock.Ticket;
import io.dunlin.core.lock.table.Op;
import io.dunlin.core.lock.table.Turn;
import io.dunlin.core.lock.token.Token.Entry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One node's tickets for one lock, and its membership of that lock's turn. Membership is a claim in
 * the voters' table, and every ticket granted under it lasts exactly as long as its lease. So the
 * voters start a new turn, with a new token, only when nothing from the old one can be trusted.
 */
final class Share implements LockListener {
  /** How long a node stays a member with nothing to ask, in case it soon has. */
  private static final long LINGER = 2 * SECOND;

  /** A token carries every claim, and has to fit a frame. */
  private static final int MAX_WISHED = 64;

  private final Tokens tokens;
  private final LockEnvironment environment;
  private final String lock;

  /** Tickets that the present turn has not been told of, in order. */
  private final Set<Ticket> unwished = new LinkedHashSet<>();

  /** Tickets that would rather fail than wait. */
  private final Set<Ticket> impatient = new LinkedHashSet<>();

  private final Map<Long, Ticket> wished = new LinkedHashMap<>();
  private final Timer timer;
  private @Nullable Ticket membership;
  private @Nullable Circuit circuit;
  private Turn turn = new Turn(0, Turn.Notice.OPEN, 0, List.of());
  private @Nullable LockProblem stall;
  private boolean turnIsNews;
  private boolean broken;
  private boolean queued;
  private boolean hasWished;
  private boolean wishesChanged;
  private boolean leaving;
  private long nextNumber;
  private long idleSince;

  Share(Tokens tokens, LockEnvironment environment, String lock) {
    this.tokens = tokens;
    this.environment = environment;
    this.lock = lock;
    this.timer = environment.context().timer(this::advance);
  }

  @Nullable Circuit circuit() {
    return circuit;
  }

  void open(Ticket ticket) {
    LockSpec spec = spec(ticket);
    Ticket other =
        !wished.isEmpty()
            ? wished.values().iterator().next()
            : unwished.stream().findFirst().orElse(null);
    if (other != null && spec(other).permits() != spec.permits()) {
      ticket.fail(LockProblem.mismatchedPermits(spec, spec(other).permits()));
    } else {
      unwished.add(ticket);
      if (ticket.request().onlyIfFree()) {
        impatient.add(ticket);
      }
      if (stall != null) {
        ticket.stall(stall);
      }
      wake();
    }
  }

  void close(Ticket ticket, long now) {
    unwished.remove(ticket);
    impatient.remove(ticket);
    wishesChanged |= wished.values().remove(ticket);
    idleSince = now;
    wake();
  }

  void windUp() {
    leaving = true;
    wake();
  }

  void wake() {
    timer.setSoon();
  }

  @Override
  public void onGranted(Claim claim, long nowNanos) {
    queued = false;
    stall = null;
    circuit = tokens.join(this, claim, turn, this::onEntries);
    wake();
  }

  @Override
  public void onRenewed(Claim claim, long nowNanos) {
    for (Ticket ticket : wished.values()) {
      ticket.renew(claim.validUntilNanos());
    }
  }

  @Override
  public void onQueued(Claim claim, long nowNanos) {
    queued = true;
    stall = null;
    wake();
  }

  @Override
  public void onStalled(Claim claim, LockProblem problem, long nowNanos) {
    stall = problem;
    unwished.forEach(ticket -> ticket.stall(problem));
  }

  @Override
  public void onRefused(Claim claim, LockProblem problem, long nowNanos) {
    unwished.forEach(ticket -> ticket.fail(problem));
    unwished.clear();
  }

  @Override
  public void onLost(Claim claim, LockProblem problem, long nowNanos) {
    unwish();
    wished.values().forEach(ticket -> ticket.fail(problem));
    if (membership == null) {
      wished.clear();
    } else {
      broken = true;
      wake();
    }
  }

  private void onTurn(Turn latest) {
    boolean overtaken =
        latest.id() < turn.id()
            || (latest.id() == turn.id() && turn.notice() == Turn.Notice.BROKEN);
    if (!overtaken) {
      turn = latest;
      turnIsNews = true;
      wake();
    }
  }

  private void onEntries(List<Entry> entries) {
    Ticket member = Objects.requireNonNull(membership);
    for (Entry entry : entries) {
      Ticket ticket = wished.get(entry.number());
      if (ticket == null || ticket.state() != Claim.State.WAITING) {
        continue;
      }
      switch (entry.state()) {
        case WAITING -> ticket.queue();
        case TURNED_AWAY -> ticket.fail(LockProblem.busy());
        case HOLDING -> {
          long token = member.fences().get(0).token() + entry.permit().token();
          ticket.grant(
              List.of(new Fence(lock, entry.permit().slot(), token)), member.validUntilNanos());
        }
      }
    }
  }

  private void advance(long now) {
    Ticket member = membership;
    if (member == null) {
      if (!unwished.isEmpty()) {
        join(unwished.iterator().next(), now);
      } else {
        tokens.forget(lock);
      }
    } else if (circuit == null) {
      if (unwished.isEmpty()) {
        member.release(now);
      } else if (queued) {
        turnAway();
      }
    } else {
      takePart(member, circuit, now);
    }
  }

  private void join(Ticket first, long now) {
    LockSpec spec = LockSpec.semaphore(lock, spec(first).permits());
    LockRequest request =
        new LockRequest(List.of(spec), Protocol.TOKEN, first.request().lease(), false, false, true);
    membership = new Ticket(environment, request, this, this::onMembershipEnded);
    tokens.coordinator().open(membership, this::onTurn, now);
  }

  private void takePart(Ticket member, Circuit current, long now) {
    // If the voters answer and the token does not, only a new turn can help.
    long patience = member.request().lease().toNanos() / 2;
    long givesUpAt = current.silentSince() == NEVER ? NEVER : current.silentSince() + patience;
    broken |=
        turn.id() != current.id()
            || turn.notice() == Turn.Notice.BROKEN
            || current.isSpent()
            || now >= givesUpAt;
    boolean recalled =
        leaving || (hasWished && turn.notice() == Turn.Notice.RECALLED) || !fits(member);
    if (broken) {
      unwish();
    } else if (recalled) {
      turnAway();
    } else {
      wishAll(member);
    }
    if (turnIsNews && !broken) {
      turnIsNews = false;
      current.onTurn(turn, now);
    }
    if (wishesChanged) {
      wishesChanged = false;
      List<Wish.Want> wants = new ArrayList<>();
      wished.forEach(
          (number, it) ->
              wants.add(new Wish.Want(number, spec(it).group(), it.request().onlyIfFree())));
      current.want(wants, now);
    }
    boolean done = wished.isEmpty() && (recalled || now >= idleSince + LINGER);
    // An idle token stays until its keeper is the last member, so that no wish is lost with it.
    boolean free =
        current.isSettled()
            && (!current.hasToken() || current.isAlone() || leaving || !fits(member));
    if (broken ? wished.isEmpty() : done && free) {
      member.release(now);
    } else if (!broken) {
      long next =
          current.silentSince() == NEVER ? now + patience : current.silentSince() + patience;
      timer.setBy(wished.isEmpty() && !done ? Math.min(next, idleSince + LINGER) : next);
    }
  }

  /** Whether the next ticket can be served under this membership, or needs one on other terms. */
  private boolean fits(Ticket member) {
    return unwished.isEmpty() || fits(member, unwished.iterator().next());
  }

  private static boolean fits(Ticket member, Ticket ticket) {
    return spec(ticket).permits() == spec(member).permits()
        && ticket.request().lease().equals(member.request().lease());
  }

  private void wishAll(Ticket member) {
    while (!unwished.isEmpty() && wished.size() < MAX_WISHED && fits(member)) {
      Ticket next = unwished.iterator().next();
      unwished.remove(next);
      wished.put(nextNumber++, next);
      wishesChanged = true;
      hasWished = true;
    }
    turnAway();
  }

  private void turnAway() {
    for (Ticket ticket : impatient) {
      if (unwished.contains(ticket)) {
        ticket.fail(LockProblem.busy());
      }
    }
  }

  /** Puts the tickets that still wait back at the front, for the next turn. */
  private void unwish() {
    List<Ticket> waiting =
        wished.values().stream().filter(it -> it.state() == Claim.State.WAITING).toList();
    if (!waiting.isEmpty()) {
      waiting.forEach(Ticket::retract);
      wished.values().removeAll(waiting);
      List<Ticket> later = List.copyOf(unwished);
      unwished.clear();
      unwished.addAll(waiting);
      unwished.addAll(later);
      wishesChanged = true;
    }
  }

  private void onMembershipEnded(Ticket member, long now) {
    Circuit ended = circuit;
    Op.Parting parting = Op.Parting.UNUSED;
    if (ended != null) {
      boolean tidy = !broken && wished.isEmpty() && ended.isSettled() && !ended.hasToken();
      parting = tidy ? Op.Parting.TIDY : Op.Parting.ABRUPT;
      tokens.leave(ended);
    }
    wished.values().removeIf(ticket -> ticket.state() == Claim.State.ENDED);
    unwish();
    tokens.coordinator().close(member, parting, now);
    membership = null;
    circuit = null;
    broken = false;
    queued = false;
    stall = null;
    hasWished = false;
    wishesChanged = false;
    wake();
  }

  private static LockSpec spec(Ticket ticket) {
    return ticket.request().locks().get(0);
  }
}
