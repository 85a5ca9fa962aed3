package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.post.LetterType;
import io.dunlin.core.post.Party;
import io.dunlin.core.post.Session;
import io.dunlin.core.queue.LeaseLetters.Notice;
import io.dunlin.core.queue.SettlementLetters.Ruling;
import io.dunlin.core.store.Journal;
import io.dunlin.core.store.RecordKind;
import io.dunlin.core.wire.WireWriter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * The coordinator's memory in two-phase commit. A commit is stored until each owner has applied it;
 * a transaction that is neither stored nor running has aborted. Each owner that may have been asked
 * to vote is stored too, so that after a crash this store knows that it is still needed.
 */
final class Verdicts implements Party {
  private static final long PARTNER_LINGER = 30 * SECOND;

  private record Verdict(boolean commit, long recordId) {}

  private static final class Partner {
    final long recordId;
    final Map<Long, Verdict> unapplied = new LinkedHashMap<>();

    /** Whether it has named the transactions of earlier lives that it still waits for. */
    boolean heard;

    long usedAt;

    Partner(long recordId) {
      this.recordId = recordId;
    }
  }

  private final Environment environment;
  private final Journal journal;
  private final Map<Long, Partner> partners = new LinkedHashMap<>();
  private final Set<Long> running = new LinkedHashSet<>();
  private final Timer ageing;

  Verdicts(Environment environment) {
    this.environment = environment;
    journal = environment.journal();
    ageing = environment.context().timer(now -> dismissIdle(now - PARTNER_LINGER, now));
    journal.replay(RecordKind.PARTNER, (id, in) -> partners.put(in.i64(), new Partner(id)));
    journal.replay(
        RecordKind.DECISION,
        (id, in) ->
            partners
                .computeIfAbsent(in.i64(), store -> new Partner(0))
                .unapplied
                .put(in.varint(), new Verdict(true, id)));
    environment.post().join(this);
    environment
        .letters()
        .on(LetterType.INQUIRY, Notice.reader(LetterType.INQUIRY), this::onInquiry);
    environment
        .letters()
        .on(LetterType.APPLIED, Notice.reader(LetterType.APPLIED), this::onApplied);
  }

  /** Notes a transaction with these owners. Says whether to sync before asking them to vote. */
  boolean begin(long transaction, Collection<Long> stores, long now) {
    running.add(transaction);
    boolean written = false;
    for (long store : stores) {
      written |= !partners.containsKey(store);
      partner(store, now);
    }
    return written;
  }

  /** Stores a commit, within the change that applies it here. Owners hear once that is synced. */
  void commit(long transaction, Collection<Long> stores, long now) {
    Map<Long, Verdict> verdicts = new LinkedHashMap<>();
    for (long store : stores) {
      WireWriter record = new WireWriter().i64(store).varint(transaction);
      verdicts.put(store, new Verdict(true, journal.put(RecordKind.DECISION, record)));
    }
    journal.whenSynced(
        at -> {
          running.remove(transaction);
          verdicts.forEach((store, verdict) -> announce(store, transaction, verdict, at));
        });
  }

  void abort(long transaction, Collection<Long> stores, long now) {
    running.remove(transaction);
    stores.forEach(store -> announce(store, transaction, new Verdict(false, 0), now));
  }

  /** Whether no transaction is running, and every owner within reach has applied its verdicts. */
  boolean isSettled() {
    return running.isEmpty()
        && partners.entrySet().stream()
            .allMatch(
                it ->
                    it.getValue().unapplied.isEmpty()
                        || environment.post().sessionWith(it.getKey()) == null);
  }

  boolean hasPartners() {
    return !partners.isEmpty();
  }

  /** Forgets the owners that can have no question left, and were last used by a time. */
  void dismissIdle(long usedBy, long now) {
    for (var each = partners.values().iterator(); each.hasNext(); ) {
      Partner partner = each.next();
      if (partner.heard && partner.unapplied.isEmpty()) {
        if (partner.usedAt <= usedBy && running.isEmpty()) {
          journal.free(partner.recordId);
          each.remove();
        } else {
          ageing.setBy(now + PARTNER_LINGER);
        }
      }
    }
  }

  @Override
  public void onOpen(Session session, long now) {
    Partner partner = partners.get(session.store());
    if (partner != null) {
      partner.unapplied.forEach((id, verdict) -> session.send(letterOf(id, verdict), now));
    }
  }

  @Override
  public void onCaughtUp(Session session, long now) {
    Partner partner = partners.get(session.store());
    if (partner != null) {
      partner.heard = true;
      ageing.setBy(now + SECOND);
    }
  }

  @Override
  public void addAwaited(Set<Long> stores) {
    partners.forEach(
        (store, partner) -> {
          if (!partner.heard || !partner.unapplied.isEmpty()) {
            stores.add(store);
          }
        });
  }

  private static Ruling letterOf(long transaction, Verdict verdict) {
    return new Ruling(LetterType.VERDICT, transaction, verdict.commit());
  }

  private Partner partner(long store, long now) {
    Partner partner = partners.get(store);
    if (partner == null) {
      boolean stored = environment.identity().ensureStored();
      partner =
          new Partner(stored ? journal.put(RecordKind.PARTNER, new WireWriter().i64(store)) : 0);
      partner.heard = true;
      partners.put(store, partner);
    }
    partner.usedAt = now;
    return partner;
  }

  private void announce(long store, long transaction, Verdict verdict, long now) {
    Verdict known = partner(store, now).unapplied.putIfAbsent(transaction, verdict);
    Session session = environment.post().sessionWith(store);
    if (session != null && known == null) {
      session.send(letterOf(transaction, verdict), now);
    }
  }

  private void onInquiry(Session session, Notice inquiry, long now) {
    if (!running.contains(inquiry.subject())) {
      announce(session.store(), inquiry.subject(), new Verdict(false, 0), now);
    }
  }

  private void onApplied(Session session, Notice applied, long now) {
    Partner partner = partners.get(session.store());
    Verdict verdict = partner == null ? null : partner.unapplied.remove(applied.subject());
    if (verdict != null) {
      journal.free(verdict.recordId());
      ageing.setBy(now + PARTNER_LINGER);
    }
  }
}
