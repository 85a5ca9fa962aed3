package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.post.Letter;
import io.dunlin.core.post.LetterType;
import io.dunlin.core.post.Party;
import io.dunlin.core.post.Session;
import io.dunlin.core.queue.LeaseLetters.Ref;
import io.dunlin.core.queue.SettlementLetters.Ruling;
import io.dunlin.core.queue.SettlementLetters.Settle;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * This node's acknowledgements and requests for votes. Each is repeated in every new session with
 * its owner, until it is answered.
 */
final class Settlements implements Party {
  /** After this long, an absent owner is left to deliver its messages again, flagged. */
  private static final long GIVE_UP = 3600 * SECOND;

  /** Hears one of the results of {@link Ruling}. */
  interface Listener {
    void onAnswer(int result, long now);
  }

  /** Makes a request's letter, given whether it has been sent before. */
  interface Wording {
    Letter letter(long id, boolean repeat, List<Ref> refs);
  }

  static final class Request {
    final long id;
    final Owner owner;
    final List<Held> leases;
    private final List<Ref> refs;
    private final Wording wording;
    private final Listener listener;
    private final long madeAt;
    private boolean sent;

    private Request(long id, List<Held> leases, Wording wording, Listener listener, long now) {
      this.id = id;
      this.leases = leases;
      this.wording = wording;
      this.listener = listener;
      owner = leases.get(0).owner;
      refs = leases.stream().map(held -> held.ref).toList();
      madeAt = now;
    }

    boolean wasSent() {
      return sent;
    }

    private void send(long now) {
      sent |= owner.send(wording.letter(id, sent, refs), now);
    }
  }

  private record Key(long store, long id) {}

  private final Environment environment;
  private final Map<Key, Request> requests = new LinkedHashMap<>();
  private final Timer batching;
  private final Timer ageing;
  private List<Held> batch = new ArrayList<>();

  /** Starts anywhere, since an owner may remember the numbers of an earlier life. */
  private long lastId;

  Settlements(Environment environment) {
    this.environment = environment;
    lastId = environment.context().random().nextLong(1, 1L << 55);
    batching = environment.context().timer(this::sendBatch);
    ageing = environment.context().timer(this::age);
    environment.post().join(this);
    environment.letters().on(LetterType.ANSWER, Ruling.reader(LetterType.ANSWER), this::onAnswer);
  }

  long newId() {
    return ++lastId;
  }

  void acknowledge(Held held, long now) {
    held.state = Held.State.SETTLING;
    batch.add(held);
    batching.setBy(now);
  }

  /** Asks the one owner of these leases. */
  Request ask(long id, List<Held> leases, Wording wording, Listener listener, long now) {
    Request request = new Request(id, leases, wording, listener, now);
    requests.put(new Key(request.owner.store, id), request);
    request.send(now);
    if (!request.sent) {
      environment.post().review(now);
    }
    ageing.setBy(now + GIVE_UP);
    return request;
  }

  void cancel(Request request) {
    requests.remove(new Key(request.owner.store, request.id));
  }

  /** Sends what is batched, and returns the leases whose owners have yet to answer. */
  List<Held> outstanding(long now) {
    sendBatch(now);
    return requests.values().stream().flatMap(request -> request.leases.stream()).toList();
  }

  /** Whether any of these still awaits an owner that is within reach. */
  static boolean awaitsAny(List<Held> leases) {
    return leases.stream()
        .anyMatch(held -> held.state == Held.State.SETTLING && held.owner.session != null);
  }

  @Override
  public void onOpen(Session session, long now) {
    for (Request request : requests.values()) {
      if (request.owner.store == session.store()) {
        request.send(now);
      }
    }
  }

  private void sendBatch(long now) {
    List<Held> leases = batch;
    batch = new ArrayList<>();
    Owners.byOwner(leases)
        .forEach(
            (owner, group) ->
                ask(
                    newId(),
                    group,
                    (id, repeat, refs) -> new Settle(id, false, repeat, refs),
                    (result, at) -> onBatchAnswered(owner, group, result, at),
                    now));
  }

  private void onBatchAnswered(Owner asked, List<Held> leases, int result, long now) {
    List<Held> refused = new ArrayList<>(0);
    for (Held held : leases) {
      if (!held.owner.equals(asked)) {
        acknowledge(held, now); // It was handed over meanwhile.
      } else if (result == Ruling.NO) {
        refused.add(held);
      } else {
        Owners.forget(held);
      }
    }
    // A message that was pinned just then would otherwise stay leased to this node.
    Owners.release(refused, now);
  }

  private void onAnswer(Session session, Ruling answer, long now) {
    Request request = requests.remove(new Key(session.store(), answer.id()));
    if (request != null) {
      request.listener.onAnswer(answer.result(), now);
      environment.waits().lookSoon();
    }
  }

  private void age(long now) {
    for (Request request : List.copyOf(requests.values())) {
      if (now - request.madeAt >= GIVE_UP) {
        cancel(request);
        request.listener.onAnswer(Ruling.CANNOT_TELL, now);
      } else {
        ageing.setBy(request.madeAt + GIVE_UP);
      }
    }
  }
}
