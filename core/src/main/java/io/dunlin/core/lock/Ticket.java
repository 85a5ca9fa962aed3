package io.dunlin.core.lock;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.NEVER;

import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.lock.LockProblem.Kind;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A claim as its protocol sees it. The protocol notes what it has learnt, and the ticket tells the
 * listener from a timer of its own. So no protocol is re-entered, none can hand over a lease that
 * has run out, and each lease ends on time whatever its protocol does.
 */
public final class Ticket implements Claim {
  private static final LockProblem EXPIRED =
      new LockProblem(
          Kind.EXPIRED,
          "the lease ran out before the voters could renew it: this node was paused or cut off"
              + " from most of them; stop using the resource, and ask again or use a longer lease");

  private final LockEnvironment environment;
  private final LockRequest request;
  private final LockListener listener;
  private final ObjLongConsumer<Ticket> onEnded;
  private final Timer timer;
  private State state = State.WAITING;
  private List<Fence> fences = List.of();
  private long offeredUntil = LONG_AGO;
  private long validUntil = LONG_AGO;
  private boolean closed;
  private boolean queued;
  private boolean toldQueued;
  private @Nullable LockProblem stall;
  private @Nullable LockProblem failure;

  /** {@code onEnded} is called once, however the ticket ends. */
  public Ticket(
      LockEnvironment environment,
      LockRequest request,
      LockListener listener,
      ObjLongConsumer<Ticket> onEnded) {
    this.environment = environment;
    this.request = request;
    this.listener = listener;
    this.onEnded = onEnded;
    this.timer = environment.context().timer(this::tell);
  }

  @Override
  public LockRequest request() {
    return request;
  }

  @Override
  public State state() {
    return state;
  }

  @Override
  public List<Fence> fences() {
    return validUntil == LONG_AGO ? List.of() : fences;
  }

  @Override
  public long validUntilNanos() {
    if (state != State.HELD) {
      return LONG_AGO;
    }
    return environment.has(Safeguard.HOLDER_EXPIRY) ? validUntil : NEVER;
  }

  @Override
  public void release(long nowNanos) {
    if (!closed) {
      closed = true;
      state = State.ENDED;
      timer.cancel();
      onEnded.accept(this, nowNanos);
    }
  }

  /** Grants, or renews. A grant with too little time left is kept back until it is renewed. */
  public void grant(List<Fence> granted, long validUntilNanos) {
    if (state == State.HELD && !fences.equals(granted)) {
      fail(EXPIRED);
    } else if (validUntilNanos > offeredUntil) {
      fences = granted;
      offeredUntil = validUntilNanos;
      wake();
    }
  }

  /** Makes a grant last longer, if there has been one. */
  public void renew(long validUntilNanos) {
    if (offeredUntil != LONG_AGO) {
      grant(fences, validUntilNanos);
    }
  }

  /** Takes back a grant that the listener has not heard of, so that the ticket waits again. */
  public void retract() {
    if (state == State.WAITING) {
      offeredUntil = LONG_AGO;
    }
  }

  public void queue() {
    if (!queued) {
      queued = true;
      wake();
    }
  }

  /** Reports that a waiting ticket cannot be served for now, which ends it unless it is patient. */
  public void stall(LockProblem problem) {
    if (state == State.WAITING && request.patient()) {
      stall = problem;
      wake();
    } else if (state == State.WAITING) {
      fail(problem);
    }
  }

  /** Ends the ticket: a refusal if it waits, and a loss if it is held. */
  public void fail(LockProblem problem) {
    if (failure == null) {
      failure = problem;
      wake();
    }
  }

  /** The voters no longer have this claim, which was held. */
  public void lose() {
    fail(request.pinned() ? LockProblem.forced() : EXPIRED);
  }

  private void wake() {
    if (state != State.ENDED) {
      timer.setSoon();
    }
  }

  private void tell(long now) {
    LockProblem problem = failure;
    if (state == State.ENDED) {
      release(now);
    } else if (state == State.HELD) {
      tellHolder(problem == null && now >= validUntilNanos() ? EXPIRED : problem, now);
    } else if (problem != null) {
      release(now);
      listener.onRefused(this, problem, now);
    } else if (offeredUntil >= now + request.lease().toNanos() / 3) {
      state = State.HELD;
      validUntil = offeredUntil;
      timer.set(validUntilNanos());
      listener.onGranted(this, now);
    } else {
      tellWaiter(now);
    }
  }

  private void tellHolder(@Nullable LockProblem problem, long now) {
    if (problem != null) {
      if (problem.kind() == Kind.FORCED && validUntil != NEVER) {
        // The holder needs time to stop, and nobody else may start until it has.
        state = State.ENDED;
        timer.set(validUntil);
      } else {
        release(now);
      }
      listener.onLost(this, problem, now);
      return;
    }
    boolean renewed = offeredUntil > validUntil;
    validUntil = offeredUntil;
    timer.set(validUntilNanos());
    if (renewed) {
      listener.onRenewed(this, now);
    }
  }

  private void tellWaiter(long now) {
    if (queued && !toldQueued) {
      toldQueued = true;
      listener.onQueued(this, now);
    }
    LockProblem problem = stall;
    stall = null;
    if (problem != null && state == State.WAITING) {
      listener.onStalled(this, problem, now);
    }
  }
}
