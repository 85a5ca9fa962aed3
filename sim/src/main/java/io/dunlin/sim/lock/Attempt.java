package io.dunlin.sim.lock;

import static io.dunlin.core.base.Nanos.NEVER;

import io.dunlin.core.lock.Fence;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockRequest;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What became of one request. Times are true simulated nanoseconds, or {@code NEVER}. */
public final class Attempt {
  /** How an attempt stands, or how it ended. */
  public enum Outcome {
    OPEN,
    /** Its user let go, or stopped waiting. */
    RELEASED,
    REFUSED,
    LOST,
    /** Its process ended. */
    DIED
  }

  private final String node;
  private final LockRequest request;
  private final long askedAt;
  private long queuedAt = NEVER;
  private long grantedAt = NEVER;
  private long trustedUntil = NEVER;
  private long endedAt = NEVER;
  private List<Fence> fences = List.of();
  private Outcome outcome = Outcome.OPEN;
  private @Nullable LockProblem problem;

  public Attempt(String node, LockRequest request, long askedAt) {
    this.node = node;
    this.request = request;
    this.askedAt = askedAt;
  }

  public Attempt queued(long at) {
    queuedAt = at;
    return this;
  }

  public Attempt granted(long at, List<Fence> granted) {
    grantedAt = at;
    fences = List.copyOf(granted);
    return this;
  }

  /** Notes when the holder's own clock will say that its lease is over. */
  public Attempt trusted(long until) {
    trustedUntil = until;
    return this;
  }

  public Attempt ended(long at, Outcome how, @Nullable LockProblem why) {
    endedAt = at;
    outcome = how;
    problem = why;
    return this;
  }

  public String node() {
    return node;
  }

  public LockRequest request() {
    return request;
  }

  public long askedAt() {
    return askedAt;
  }

  public long queuedAt() {
    return queuedAt;
  }

  public long grantedAt() {
    return grantedAt;
  }

  public boolean wasGranted() {
    return grantedAt != NEVER;
  }

  /** When it stopped waiting, granted or not. */
  public long waitedUntil() {
    return Math.min(grantedAt, endedAt);
  }

  /** When its user, paused or not, could no longer have believed that it held the locks. */
  public long heldUntil() {
    return Math.min(trustedUntil, endedAt);
  }

  public List<Fence> fences() {
    return fences;
  }

  public Outcome outcome() {
    return outcome;
  }

  public @Nullable LockProblem problem() {
    return problem;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(node).append(" (asked ").append(seconds(askedAt));
    if (queuedAt != NEVER) {
      text.append(", queued ").append(seconds(queuedAt));
    }
    if (wasGranted()) {
      text.append(", held ").append(seconds(grantedAt)).append(" to ").append(seconds(heldUntil()));
    }
    text.append(", ").append(outcome).append(problem == null ? "" : " " + problem.kind());
    text.append(request.pinned() ? ", pinned, " : ", ");
    return text.append(request.locks()).append(fences).append(')').toString();
  }

  private static String seconds(long nanos) {
    return nanos == NEVER ? "the end" : String.format(Locale.ROOT, "%.4f s", nanos / 1e9);
  }
}
