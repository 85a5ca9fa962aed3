package io.dunlin.bench.mesh;

import static io.dunlin.bench.mesh.Launcher.LIMIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dunlin.bench.testbed.Host;
import io.dunlin.bench.testbed.Medium;
import io.dunlin.bench.testbed.NeedsNamespaces;
import io.dunlin.bench.testbed.Program;
import io.dunlin.bench.testbed.Testbed;
import io.dunlin.bench.testbed.Wiring;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Two permits on three hosts, each with a voter. The kernel counts the holders: each takes one of
 * two file locks, which it loses only when its last process has ended.
 */
@NeedsNamespaces
class LockSplitTest {
  /** Runs until its file is deleted. It and its children ignore SIGTERM. */
  private static final String JOB =
      """
      trap '' TERM
      cd "$0"
      exec 7>seat0 8>seat1 9>"slot$DUNLIN_SLOT"
      flock -n 7 || flock -n 8 || flock -n 7 || echo "$1 is a third holder" >>faults
      flock -n 9 || echo "$1 shares slot $DUNLIN_SLOT" >>faults
      echo "$DUNLIN_FENCE" >>"fences$DUNLIN_SLOT"
      touch "$1"
      while [ -e "$1" ]; do sleep 0.05; done
      """;

  /** For jobs whose leases will be waited out. */
  private static final String BRIEF = "6s";

  private static final String LONG = "1m";

  private final List<Program> voters = new ArrayList<>();
  private Host a;
  private Host b;
  private Host c;
  private Medium lan;
  private Launcher launcher;
  private Path folder;
  private int jobs;

  private record Job(Program program, Path file) {
    boolean hasEntered() {
      return Files.exists(file);
    }

    Job entered() {
      until(this::hasEntered);
      return this;
    }

    void finish() throws IOException {
      Files.delete(file);
      assertThat(program.awaitExit(LIMIT)).as("the status of a job that ended").isZero();
    }
  }

  @BeforeEach
  void buildNetwork(Testbed testbed) {
    a = testbed.host("a");
    b = testbed.host("b");
    c = testbed.host("c");
    lan = testbed.lan(Wiring.IPV4, List.of(a, b, c));
    launcher = new Launcher(testbed, a);
    folder = testbed.folder();
  }

  @Test
  void twoPermitsNeverAdmitThreeAndTheMajorityKeepsGranting() throws IOException {
    Stream.of(a, b, c).map(this::voter).forEach(voters::add);
    Job cutOff = job(a, BRIEF).entered();
    Job survivor = job(b, LONG).entered();
    Job successor = job(c, BRIEF);
    Job minority = job(a, LONG);
    Launcher.ready(successor.program());
    Launcher.ready(minority.program());

    lan.cut(a, b);
    lan.cut(a, c);
    assertThat(cutOff.program().awaitExit(LIMIT)).as("the status of a holder cut off").isOne();
    successor.entered();
    minority.program().err().await("no quorum", LIMIT);
    survivor.finish();
    Job killed = job(b, BRIEF).entered();
    assertThat(minority.hasEntered()).isFalse();

    lan.connect(a, b);
    lan.connect(a, c);
    killed.program().kill();
    minority.entered();

    // The voter that was cut off must now make the majority.
    voters.get(1).kill();
    Job last = job(c, LONG);
    successor.program().kill();
    last.entered().finish();

    assertThat(folder.resolve("faults")).doesNotExist();
    List<Long> all = new ArrayList<>();
    for (String slot : List.of("fences0", "fences1")) {
      List<Long> fences =
          Files.readAllLines(folder.resolve(slot)).stream().map(Long::valueOf).toList();
      assertThat(fences).isSorted().doesNotHaveDuplicates();
      all.addAll(fences);
    }
    assertThat(all).hasSize(jobs);
  }

  @Test
  void theCountNoticesAThirdHolder() throws IOException {
    for (int i = 0; i < 3; i++) {
      List<String> command = new ArrayList<>(List.of("env", "DUNLIN_SLOT=" + i));
      command.addAll(List.of("sh", "-c", JOB, folder.toString(), "job" + i));
      new Job(a.start(command), folder.resolve("job" + i)).entered();
    }
    assertThat(Files.readAllLines(folder.resolve("faults")))
        .containsExactly("job2 is a third holder");
  }

  private Program voter(Host host) {
    return launcher.start(host, "node --voters a,b,c --interface " + lan.interfaceName());
  }

  private Job job(Host host, String lease) {
    String name = "job" + jobs++;
    String words =
        "lock lane --permits 2 --lease %s --timeout 2m --quorum-timeout 3s --voters a,b,c --interface %s"
            .formatted(lease, lan.interfaceName());
    List<String> command = List.of("--", "sh", "-c", JOB, folder.toString(), name);
    return new Job(launcher.start(host, name, words, command), folder.resolve(name));
  }

  private static void until(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(20)).atMost(LIMIT).until(condition);
  }
}
