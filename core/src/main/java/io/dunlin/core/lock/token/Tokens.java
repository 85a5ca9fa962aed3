package io.dunlin.core.lock.token;

import static io.dunlin.core.base.Nanos.MILLI;

import io.dunlin.core.link.RoundTrip;
import io.dunlin.core.lock.Claim;
import io.dunlin.core.lock.Courier;
import io.dunlin.core.lock.LockEnvironment;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockProblem.Kind;
import io.dunlin.core.lock.LockProtocol;
import io.dunlin.core.lock.LockRequest;
import io.dunlin.core.lock.Ticket;
import io.dunlin.core.lock.client.Coordinator;
import io.dunlin.core.lock.table.Turn;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.WireReader;
import java.util.LinkedHashMap;
import java.util.Map;

/** The token protocol's front: one share for each lock that this node uses. */
public final class Tokens implements LockProtocol {
  /** Members advertise this, since only a node that advertises can be reached by any other. */
  private static final String KEY = "$token";

  private final LockEnvironment environment;
  private final Courier courier;
  private final Coordinator coordinator;
  private final RoundTrip roundTrip = new RoundTrip(50 * MILLI);
  private final Map<String, Share> byLock = new LinkedHashMap<>();
  private final Map<Long, Share> byTurn = new LinkedHashMap<>();

  public Tokens(LockEnvironment environment, Courier courier, Coordinator coordinator) {
    this.environment = environment;
    this.courier = courier;
    this.coordinator = coordinator;
    on(
        FrameType.TOKEN_WISH,
        (circuit, from, in, now) -> circuit.onWish(in.offset() - 1, Wish.read(in), now));
    on(
        FrameType.TOKEN_PASS,
        (circuit, from, in, now) ->
            circuit.onPass(from, in.varint(Integer.MAX_VALUE), Token.read(in), now));
    on(FrameType.TOKEN_RECEIPT, Circuit::onReceipt);
  }

  private interface Handler {
    void handle(Circuit circuit, NodeId from, WireReader in, long now);
  }

  @Override
  public void open(Ticket ticket, long nowNanos) {
    LockRequest request = ticket.request();
    if (request.pinned() || request.locks().size() > 1) {
      ticket.fail(
          new LockProblem(
              Kind.UNSUPPORTED,
              "the token protocol can neither pin a lock nor take several at once; use the coordinator"));
      return;
    }
    if (byLock.isEmpty()) {
      environment.adverts().add(KEY, nowNanos);
    }
    byLock.computeIfAbsent(lockOf(ticket), lock -> new Share(this, environment, lock)).open(ticket);
  }

  @Override
  public void close(Ticket ticket, long nowNanos) {
    Share share = byLock.get(lockOf(ticket));
    if (share != null) {
      share.close(ticket, nowNanos);
    }
  }

  @Override
  public void windUp(long nowNanos) {
    byLock.values().forEach(Share::windUp);
  }

  @Override
  public boolean isSettled() {
    return byLock.isEmpty();
  }

  Coordinator coordinator() {
    return coordinator;
  }

  Circuit join(Share share, Claim membership, Turn turn, Circuit.Listener listener) {
    int permits = membership.request().locks().get(0).permits();
    Circuit circuit =
        new Circuit(
            environment, courier, roundTrip, membership.fences().get(0), permits, turn, listener);
    byTurn.put(circuit.id(), share);
    return circuit;
  }

  void leave(Circuit circuit) {
    circuit.stop();
    byTurn.remove(circuit.id());
  }

  void forget(String lock) {
    byLock.remove(lock);
    if (byLock.isEmpty()) {
      environment.adverts().remove(KEY);
    }
  }

  private void on(FrameType type, Handler handler) {
    environment
        .router()
        .frames()
        .on(
            type,
            (from, in, now) -> {
              Share share = byTurn.get(in.varint());
              Circuit circuit = share == null ? null : share.circuit();
              if (share != null && circuit != null) {
                handler.handle(circuit, from, in, now);
                share.wake();
              }
            });
  }

  private static String lockOf(Ticket ticket) {
    return ticket.request().locks().get(0).name();
  }
}
