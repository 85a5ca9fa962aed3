package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.post.LetterType;
import io.dunlin.core.post.Party;
import io.dunlin.core.post.Session;
import io.dunlin.core.queue.Entry.State;
import io.dunlin.core.queue.LeaseLetters.Notice;
import io.dunlin.core.queue.LeaseLetters.Ref;
import io.dunlin.core.queue.SettlementLetters.Prepare;
import io.dunlin.core.queue.SettlementLetters.Ruling;
import io.dunlin.core.queue.SettlementLetters.Settle;
import io.dunlin.core.store.RecordKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The owner as the one judge of its messages: it takes acknowledgements, and votes in transactions.
 */
final class Participant implements Party {
  private static final int REMEMBERED_SETTLEMENTS = 4096;
  private static final long INQUIRY_GAP = 5 * SECOND;

  private record Key(long store, long id) {}

  private final Environment environment;
  private final Stock stock;
  private final Lessor lessor;
  private final Map<Key, Doubt> prepared = new LinkedHashMap<>();
  private final Set<Key> accepted = new LinkedHashSet<>();
  private final Timer inquiring;

  Participant(Environment environment, Stock stock, Lessor lessor) {
    this.environment = environment;
    this.stock = stock;
    this.lessor = lessor;
    inquiring = environment.context().timer(this::inquire);
    environment.post().join(this);
    environment.letters().on(LetterType.SETTLE, Settle::read, this::onSettle);
    environment.letters().on(LetterType.PREPARE, Prepare::read, this::onPrepare);
    environment
        .letters()
        .on(LetterType.VERDICT, Ruling.reader(LetterType.VERDICT), this::onVerdict);
  }

  void recover() {
    for (Doubt doubt : Doubt.load(environment.journal(), RecordKind.PREPARED, stock)) {
      prepared.put(new Key(doubt.store(), doubt.subject()), doubt);
      inquiring.setSoon();
    }
  }

  Collection<Doubt> doubts() {
    return prepared.values();
  }

  /** The marks of those leases that can still be acknowledged. */
  List<Mark> findGood(List<Ref> refs) {
    Set<Mark> marks = new LinkedHashSet<>();
    for (Ref ref : refs) {
      Mark mark = lessor.find(ref);
      if (mark != null && (mark.entry.is(State.LEASED) || mark.entry.is(State.READY))) {
        marks.add(mark);
      }
    }
    return new ArrayList<>(marks);
  }

  void consume(List<Mark> marks, long now) {
    stock.change(() -> marks.forEach(mark -> stock.finish(mark.shelf, mark.entry, now)));
  }

  void resolve(Doubt doubt, boolean committed, long now) {
    prepared.remove(new Key(doubt.store(), doubt.subject()));
    stock.change(
        () -> {
          environment.journal().free(doubt.recordId());
          if (committed) {
            consume(doubt.marks(), now);
          } else {
            Doubt.unpin(doubt.marks(), stock, now);
          }
        });
  }

  @Override
  public void onOpen(Session session, long now) {
    for (Doubt doubt : prepared.values()) {
      if (doubt.store() == session.store()) {
        session.send(new Notice(LetterType.INQUIRY, doubt.subject()), now);
      }
    }
  }

  @Override
  public void addAwaited(Set<Long> stores) {
    prepared.values().forEach(doubt -> stores.add(doubt.store()));
  }

  private void onSettle(Session session, Settle settle, long now) {
    List<Mark> marks = findGood(settle.refs());
    boolean whole = marks.size() == settle.refs().size();
    Key key = new Key(session.store(), settle.id());
    if (whole || !settle.atomic()) {
      consume(marks, now);
    }
    if (whole && settle.atomic()) {
      accepted.add(key);
      if (accepted.size() > REMEMBERED_SETTLEMENTS) {
        accepted.remove(accepted.iterator().next());
      }
    }
    int result = Ruling.NO;
    if (whole || accepted.contains(key)) {
      result = Ruling.YES;
    } else if (settle.repeat()
        && settle.refs().stream().allMatch(ref -> stock.findMark(ref.entry()) == null)) {
      result = Ruling.CANNOT_TELL;
    }
    Ruling answer = new Ruling(LetterType.ANSWER, settle.id(), result);
    if (whole && marks.stream().noneMatch(mark -> stock.outlastsCrash(mark.entry))) {
      session.sendInTurn(answer, now);
    } else {
      session.sendWhenSynced(answer);
    }
  }

  private void onPrepare(Session session, Prepare prepare, long now) {
    Key key = new Key(session.store(), prepare.id());
    List<Mark> marks = findGood(prepare.refs());
    if (!prepared.containsKey(key) && marks.size() == prepare.refs().size() && key.id() != 0) {
      prepared.put(
          key,
          Doubt.begin(
              environment.journal(),
              RecordKind.PREPARED,
              key.store(),
              session.name(),
              key.id(),
              marks));
      inquiring.setBy(now + INQUIRY_GAP);
    }
    session.sendWhenSynced(new Ruling(LetterType.ANSWER, key.id(), prepared.containsKey(key)));
  }

  private void onVerdict(Session session, Ruling verdict, long now) {
    Doubt doubt = prepared.get(new Key(session.store(), verdict.id()));
    if (doubt != null) {
      resolve(doubt, verdict.isYes(), now);
    }
    session.sendWhenSynced(new Notice(LetterType.APPLIED, verdict.id()));
  }

  /** A request from a consumer's earlier life can arrive after its next life has been asked. */
  private void inquire(long now) {
    if (!prepared.isEmpty()) {
      environment.post().sessions().forEach(session -> onOpen(session, now));
      environment.post().review(now);
      inquiring.set(now + INQUIRY_GAP);
    }
  }
}
