package io.dunlin.bench;

import io.dunlin.bench.cases.Case;
import io.dunlin.bench.systems.Artemis;
import io.dunlin.bench.systems.JGroups;
import java.util.List;

/** A case in which Dunlin must be at least {@link #FACTOR} times as good as a peer. */
record Target(Case benchCase, String peer) {
  static final double FACTOR = 2;

  static final List<Target> ALL =
      List.of(
          new Target(Case.named("throughput-100B-1sub"), Artemis.NAME),
          new Target(Case.named("throughput-100B-3sub"), Artemis.NAME),
          new Target(Case.named("throughput-1KiB-3sub"), Artemis.NAME),
          new Target(Case.named("latency-256B-3sub-10loss-20ms"), JGroups.NAME));
}
