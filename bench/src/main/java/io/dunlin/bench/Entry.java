package io.dunlin.bench;

import io.dunlin.bench.cases.Case;
import io.dunlin.bench.systems.Contender;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * One system in one case, and how to run it.
 *
 * @param jvmFlags the user's, in which {@code {case}} and {@code {host}} stand for those names
 */
record Entry(
    Case benchCase,
    Contender contender,
    Map<String, String> settings,
    List<String> jvmFlags,
    Duration warmUp,
    Duration measured) {

  String label() {
    return benchCase.name() + " " + contender.name();
  }

  /** Whether the user changed the system's settings or its JVM. */
  boolean altered() {
    return !settings.equals(contender.settings(benchCase)) || !jvmFlags.isEmpty();
  }
}
