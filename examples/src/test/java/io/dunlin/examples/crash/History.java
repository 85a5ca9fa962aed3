package io.dunlin.examples.crash;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the programs said that they did, what an auditor then received, and how the two differ. */
final class History {
  static final String JOBS = "jobs";
  static final String RESULTS = "results";
  static final String LEDGER = "ledger";

  // Each line starts with one of these, and goes on with a job's or a transaction's id.
  static final String SENDING = "sending";
  static final String SENT = "sent";
  static final String DAMAGED = "damaged";
  static final String TRYING = "trying";
  static final String COMMITTED = "committed";
  static final String ROLLED_BACK = "rolled-back";
  static final String UNKNOWN = "unknown";
  static final String RESULT = "result";
  static final String ENTRY = "entry";

  private final Map<String, Set<String>> idsByWord = new HashMap<>();
  private final Map<String, List<String>> jobsTried = new LinkedHashMap<>();
  private final Map<String, List<String>> jobsDone = new LinkedHashMap<>();
  private final Map<String, Integer> entries = new LinkedHashMap<>();

  History(List<String> lines) {
    for (String line : lines) {
      List<String> words = List.of(line.split(" ", -1));
      if (words.size() < 2) {
        continue;
      }
      String id = words.get(1);
      switch (words.get(0)) {
        case TRYING -> jobsTried.put(id, words.subList(2, words.size()));
        case RESULT -> jobsDone.computeIfAbsent(id, unused -> new ArrayList<>()).add(words.get(2));
        case ENTRY -> entries.merge(id, 1, Integer::sum);
        default -> ids(words.get(0)).add(id);
      }
    }
  }

  /** From a few bytes to several datagrams, as a function of the id. */
  static String body(String job) {
    return job.repeat(1 << Math.floorMod(job.hashCode(), 11));
  }

  Set<String> ids(String word) {
    return idsByWord.computeIfAbsent(word, unused -> new LinkedHashSet<>());
  }

  /** How many applied transactions took jobs of more than one sender. */
  long mixedTransactions() {
    return jobsDone.values().stream()
        .filter(jobs -> jobs.stream().map(job -> job.split("\\.", -1)[0]).distinct().count() > 1)
        .count();
  }

  /** Empty if all is well. Until the mesh has settled, what is merely late is listed too. */
  List<String> faults() {
    List<String> faults = new ArrayList<>();
    checkJobs(faults);
    Set<String> applied = new LinkedHashSet<>(jobsDone.keySet());
    applied.addAll(entries.keySet());
    applied.addAll(ids(COMMITTED));
    applied.forEach(transaction -> checkTransaction(transaction, faults));
    return faults;
  }

  private void checkJobs(List<String> faults) {
    Set<String> done = new HashSet<>();
    jobsDone.forEach(
        (transaction, jobs) -> {
          for (String job : jobs) {
            if (!done.add(job)) {
              faults.add("job " + job + " was done twice, once in " + transaction);
            }
            if (!ids(SENDING).contains(job)) {
              faults.add("job " + job + " was never sent");
            }
          }
        });
    ids(SENT).stream()
        .filter(job -> !done.contains(job))
        .forEach(job -> faults.add("job " + job + " was lost"));
    ids(DAMAGED).forEach(job -> faults.add("job " + job + " was damaged"));
  }

  private void checkTransaction(String id, List<String> faults) {
    if (ids(ROLLED_BACK).contains(id)) {
      faults.add("transaction " + id + " was rolled back, yet applied");
    }
    List<String> tried = sorted(jobsTried.getOrDefault(id, List.of()));
    List<String> done = sorted(jobsDone.getOrDefault(id, List.of()));
    int entered = entries.getOrDefault(id, 0);
    if (!done.equals(tried) || entered != 1) {
      faults.add(
          "transaction %s is not whole: it took %s, and gave %s and %d entries"
              .formatted(id, tried, done, entered));
    }
  }

  private static List<String> sorted(List<String> ids) {
    return ids.stream().sorted().toList();
  }
}
