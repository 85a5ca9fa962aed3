package io.dunlin.bench.locks;

import io.dunlin.bench.testbed.Host;
import io.dunlin.bench.testbed.Medium;
import io.dunlin.bench.testbed.Program;
import io.dunlin.bench.testbed.Testbed;
import io.dunlin.bench.testbed.Wiring;
import io.dunlin.node.MeshKey;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One system's three members, in new processes on a new LAN. */
final class Cluster {
  private static final Duration LIMIT = Duration.ofSeconds(90);
  private static final Duration NOTICE = Duration.ofMillis(50);

  private final Medium lan;
  private final List<Program> workers = new ArrayList<>();

  Cluster(Testbed testbed, LockSystem system, List<String> jvmFlags) {
    List<Host> hosts = Member.NAMES.stream().map(testbed::host).toList();
    hosts.forEach(host -> host.sysctl("net.ipv4.tcp_congestion_control=bbr"));
    lan = testbed.lan(Wiring.IPV4, hosts);
    List<String> addresses = hosts.stream().map(lan::address).toList();
    Path folder = testbed.folder();
    Path witness = testbed.memoryFolder().resolve("witness");
    MeshKey.generate(folder.resolve(Member.KEY_FILE));
    for (int index = 0; index < hosts.size(); index++) {
      Member member = new Member(index, lan.interfaceName(), folder, addresses);
      List<String> flags = new ArrayList<>(system.jvmFlags());
      jvmFlags.forEach(flag -> flags.add(flag.replace("{host}", member.name())));
      List<String> command =
          Program.java(flags, LockWorker.class, LockWorker.arguments(system, member, witness));
      workers.add(hosts.get(index).start(command, Map.of("XDG_STATE_HOME", folder.toString())));
    }
    workers.forEach(worker -> worker.out().await(LockWorker.READY, LIMIT));
  }

  /** Returns a tally for each member. */
  List<Tally> run(LockCase lockCase, Duration time) {
    lan.loss(lockCase.loss);
    if (lockCase.contended) {
      return cycle(workers, time);
    }
    List<Tally> tallies = new ArrayList<>();
    for (Program worker : workers) {
      tallies.addAll(cycle(List.of(worker), time.dividedBy(workers.size())));
    }
    return tallies;
  }

  /** Lets each JVM exit by itself, so that a profiler can write its file. */
  void stop() {
    lan.loss(0);
    workers.forEach(Program::closeInput);
    workers.forEach(worker -> worker.awaitExit(LIMIT));
  }

  private static List<Tally> cycle(List<Program> some, Duration time) {
    long fromNanos = System.nanoTime() + NOTICE.toNanos();
    String order = fromNanos + " " + (fromNanos + time.toNanos());
    some.forEach(worker -> worker.writeLine(order));
    return some.stream()
        .map(worker -> worker.out().await(order, time.plus(LIMIT)))
        .map(answer -> Tally.parse(answer.substring(order.length() + 1)))
        .toList();
  }
}
