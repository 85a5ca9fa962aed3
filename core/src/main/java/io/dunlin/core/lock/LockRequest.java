package io.dunlin.core.lock;

import java.time.Duration;
import java.util.List;

/**
 * What a claim asks for.
 *
 * @param locks granted all together, or not at all
 * @param lease how long the locks outlive a holder that falls silent
 * @param pinned whether they outlive it for good, until it or an operator releases them
 * @param onlyIfFree whether to fail with {@code BUSY} rather than wait in line
 * @param patient whether to go on waiting with no quorum, rather than fail with {@code NO_QUORUM}
 */
public record LockRequest(
    List<LockSpec> locks,
    Protocol protocol,
    Duration lease,
    boolean pinned,
    boolean onlyIfFree,
    boolean patient) {

  public static final int MAX_LOCKS = 64;
  public static final Duration DEFAULT_LEASE = Duration.ofSeconds(15);
  public static final Duration MIN_LEASE = Duration.ofMillis(500);
  public static final Duration MAX_LEASE = Duration.ofHours(24);

  /** Refuses a bad value with {@link IllegalArgumentException}, in words fit for a user. */
  public LockRequest {
    locks = List.copyOf(locks);
    if (locks.isEmpty() || locks.size() > MAX_LOCKS) {
      throw new IllegalArgumentException("ask for 1 to " + MAX_LOCKS + " locks at once");
    }
    if (locks.size() > 1 && locks.stream().map(LockSpec::name).distinct().count() < locks.size()) {
      throw new IllegalArgumentException("a lock is named twice; name each once");
    }
    if (lease.compareTo(MIN_LEASE) < 0 || lease.compareTo(MAX_LEASE) > 0) {
      throw new IllegalArgumentException("a lease must be from 500ms to 24h");
    }
  }

  /** Through the coordinator, on the default lease, waiting in line while there is a quorum. */
  public static LockRequest of(LockSpec... locks) {
    return new LockRequest(
        List.of(locks), Protocol.COORDINATOR, DEFAULT_LEASE, false, false, false);
  }

  public LockRequest withProtocol(Protocol choice) {
    return new LockRequest(locks, choice, lease, pinned, onlyIfFree, patient);
  }

  public LockRequest withLease(Duration time) {
    return new LockRequest(locks, protocol, time, pinned, onlyIfFree, patient);
  }

  public LockRequest withPinned(boolean choice) {
    return new LockRequest(locks, protocol, lease, choice, onlyIfFree, patient);
  }

  public LockRequest withOnlyIfFree(boolean choice) {
    return new LockRequest(locks, protocol, lease, pinned, choice, patient);
  }

  public LockRequest withPatient(boolean choice) {
    return new LockRequest(locks, protocol, lease, pinned, onlyIfFree, choice);
  }
}
