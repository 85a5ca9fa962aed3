package io.dunlin.core.stream;

import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.route.Beacon;
import io.dunlin.core.wire.StreamFrames;
import io.dunlin.core.wire.SubscriptionFrames.Advert;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** This node as a publisher: its logs, and the subscriptions that they are matched against. */
final class Logs {
  private static final int MAX_STREAMS = 100_000;
  private static final long BUSY_FOR = 20 * SECOND;

  /** Past this many logs, finished ones are no longer kept for a subscriber that may return. */
  private static final int MAX_STREAMS_KEPT = MAX_STREAMS / 10;

  private final Environment environment;
  private final Map<Integer, Log> byNumber = new LinkedHashMap<>();
  private final Map<String, List<Log>> byTopic = new LinkedHashMap<>();
  private final Map<String, Integer> keys = new LinkedHashMap<>();
  private final Map<String, Adverts.Scope> scopes = new LinkedHashMap<>();
  private final PatternIndex<Registration> registrations = new PatternIndex<>();
  private final Discovery.Turnout turnout = new Discovery.Turnout();
  private final Retention retention;
  private final Timer ageing;
  private int opened;
  private int salt;

  private long keepFinishedUntil;
  private byte @Nullable [] advert;

  Logs(Environment environment) {
    this.environment = environment;
    this.retention = new Retention(byNumber.values(), environment.settings().retentionBytes());
    this.ageing = environment.context().timer(this::age);
  }

  @Nullable Log get(int number) {
    return byNumber.get(number);
  }

  Collection<Log> all() {
    return byNumber.values();
  }

  Collection<String> topics() {
    return byTopic.keySet();
  }

  Map<String, Adverts.Scope> keys() {
    return scopes;
  }

  boolean isFull() {
    return byNumber.size() >= MAX_STREAMS;
  }

  Log open(String topic, int priority, long now) {
    for (Log log : byTopic.getOrDefault(topic, List.of())) {
      if (log.info().priority() == priority) {
        return log.open();
      }
    }
    Topics.checkTopic(topic);
    if (priority < 0 || priority > StreamFrames.MAX_PRIORITY) {
      throw new IllegalArgumentException("priority " + priority + " is out of range; use 0 to 9");
    }
    if (isFull()) {
      throw new IllegalStateException(
          "this node already publishes " + MAX_STREAMS + " streams; use fewer topics");
    }
    String name = environment.settings().name();
    StreamInfo info = new StreamInfo(environment.links().self(), name, opened++, topic, priority);
    Log log = new Log(environment, retention, info, new Discovery(environment, turnout, now));
    byNumber.put(info.number(), log);
    if (!byTopic.containsKey(topic)) {
      readvertise(now);
    }
    byTopic.computeIfAbsent(topic, unused -> new ArrayList<>(1)).add(log);
    registrations.matching(topic).forEach(registration -> registration.attach(log, now));
    return log.open();
  }

  void addKey(String key, Adverts.Scope scope, long now) {
    if (keys.merge(key, 1, Integer::sum) == 1) {
      scopes.put(key, scope);
      readvertise(now);
    }
  }

  void removeKey(String key) {
    if (keys.computeIfPresent(key, (unused, uses) -> uses == 1 ? null : uses - 1) == null) {
      scopes.remove(key);
      advert = null;
    }
  }

  Discovery.Turnout turnout() {
    return turnout;
  }

  void register(Registration registration, long now) {
    String pattern = registration.pattern();
    registrations.add(pattern, registration);
    for (Log log : Topics.isLiteral(pattern) ? byTopic.getOrDefault(pattern, List.of()) : all()) {
      if (Topics.matches(pattern, log.info().topic())) {
        registration.attach(log, now);
      }
    }
  }

  void unregister(Registration registration, boolean fellSilent) {
    registrations.remove(registration.pattern(), registration);
    registration.cursors().values().forEach(cursor -> cursor.log().remove(cursor, fellSilent));
    registration.cursors().clear();
  }

  /** Should it return, only a log can tell it what it has missed, however empty that is by then. */
  void onSubscriberLost(long now) {
    keepFinishedUntil = now + Source.REMEMBER;
  }

  private Beacon beacon() {
    return environment.router().beacon();
  }

  private void readvertise(long now) {
    advert = null;
    salt++;
    environment.sites().onKeysChanged();
    beacon().advertise(this::advert, now);
    ageing.setBy(now + ageingGap());
  }

  private byte[] advert() {
    if (advert == null) {
      List<String> names = new ArrayList<>(byTopic.keySet());
      names.addAll(keys.keySet());
      byte[] filter = TopicFilter.of(names, salt).encode();
      advert = new Advert(environment.settings().retentionNanos() / MILLI, filter).encode();
    }
    return advert;
  }

  private long ageingGap() {
    return Math.max(10 * MILLI, Math.min(SECOND, environment.settings().retentionNanos() / 8));
  }

  private void age(long now) {
    retention.dropOlderThan(now - environment.settings().retentionNanos(), now);
    environment.sparePages().trim(now);
    int surplus = Math.max(0, byNumber.size() - (now < keepFinishedUntil ? MAX_STREAMS_KEPT : 0));
    all().stream().filter(Log::isOver).limit(surplus).toList().forEach(log -> end(log, now));
    beacon().setBusy(now - retention.appendedAt() < BUSY_FOR, now);
    if (byNumber.isEmpty() && keys.isEmpty()) {
      beacon().stop();
    } else {
      ageing.set(now + ageingGap());
    }
  }

  private void end(Log log, long now) {
    log.cursors().forEach(cursor -> cursor.onLogEnded(now));
    byNumber.remove(log.info().number());
    byTopic.computeIfPresent(
        log.info().topic(), (topic, logs) -> logs.remove(log) && logs.isEmpty() ? null : logs);
    advert = null;
  }
}
