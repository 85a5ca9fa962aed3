package io.dunlin.bench.soak;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What the nodes said that they sent and received, and how the two differ. */
final class Ledger {
  static final String TOPIC = "events";
  static final List<String> QUEUES = List.of("jobs/a", "jobs/b");
  static final List<String> SUBSCRIPTIONS = List.of("base", "archive", "shared");

  // A line is one of these words, an inbox (a queue or a subscription) and a message's id.
  static final String SENDING = "sending";
  static final String SENT = "sent";
  static final String GOT = "got";
  static final String ACKNOWLEDGED = "acknowledged";
  static final String DAMAGED = "damaged";
  static final String FAILED = "failed";

  private final Map<String, List<String>> entries = new TreeMap<>();

  Ledger(Stream<String> lines) {
    lines
        .map(line -> line.split(" ", 2))
        .filter(parts -> parts.length == 2)
        .forEach(
            parts -> entries.computeIfAbsent(parts[0], word -> new ArrayList<>()).add(parts[1]));
  }

  /** A few hundred bytes, or now and then several datagrams. */
  static String body(String id) {
    return id.repeat(id.hashCode() % 16 == 0 ? 600 : 30);
  }

  List<String> all(String word) {
    return entries.getOrDefault(word, List.of());
  }

  /** Sent, and not yet received. */
  Set<String> missing() {
    return without(SENT, GOT);
  }

  int repeats() {
    return all(GOT).size() - new HashSet<>(all(GOT)).size();
  }

  List<String> faults() {
    List<String> faults = new ArrayList<>();
    missing().forEach(entry -> faults.add(entry + " was lost"));
    without(GOT, SENDING).forEach(entry -> faults.add(entry + " was never sent"));
    all(DAMAGED).forEach(entry -> faults.add(entry + " was damaged"));
    all(FAILED).forEach(entry -> faults.add("a consumer failed: " + entry));
    Set<String> accepted = new HashSet<>();
    for (String entry : all(ACKNOWLEDGED)) {
      if (!accepted.add(entry)) {
        faults.add(entry + " was acknowledged twice");
      }
    }
    return faults;
  }

  private Set<String> without(String word, String otherWord) {
    Set<String> left = new TreeSet<>(all(word));
    all(otherWord).forEach(left::remove);
    return left;
  }
}
