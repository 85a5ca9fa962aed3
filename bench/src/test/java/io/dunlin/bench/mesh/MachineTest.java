package io.dunlin.bench.mesh;

import static io.dunlin.bench.mesh.Launcher.LIMIT;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.bench.testbed.Host;
import io.dunlin.bench.testbed.NeedsNamespaces;
import io.dunlin.bench.testbed.Program;
import io.dunlin.bench.testbed.Testbed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Real processes on a machine whose disk or clock goes wrong. */
@NeedsNamespaces
class MachineTest {
  private static Program dunlin(Host host, Path state, String words) {
    return Launcher.plain(host, state, List.of(words.split(" ", -1)));
  }

  @Test
  void theDiskFillsAndRecoversByItself(Testbed testbed) throws Exception {
    Host machine = testbed.host("machine");
    Path disk = Files.createDirectory(testbed.folder().resolve("disk"));
    run("mount", "-t", "tmpfs", "-o", "size=12m", "tmpfs", disk.toString());
    try {
      Program sub = Launcher.ready(dunlin(machine, disk, "sub live --name sub"));
      Program pub = Launcher.ready(dunlin(machine, disk, "pub live --name pub --wait-for 1"));
      List<String> lines = IntStream.range(0, 2000).mapToObj(i -> i + " ".repeat(10_000)).toList();
      Path input = Files.write(testbed.folder().resolve("input"), lines);
      Program send =
          machine.start(
              List.of("sh", "-c", "exec \"$0\" send jobs <\"$1\"", Launcher.PATH, input.toString()),
              Map.of("XDG_STATE_HOME", disk.toString()));
      assertThat(send.awaitExit(LIMIT)).isOne();
      assertThat(send.err().all()).anyMatch(line -> line.contains("is full"));

      pub.writeLine("still here");
      sub.out().await("still here", LIMIT);

      Program receive = dunlin(machine, disk, "receive jobs");
      receive.out().awaitCount(300, LIMIT);
      Program again = dunlin(machine, disk, "send jobs");
      again.writeLine("last");
      again.closeInput();
      assertThat(again.awaitExit(LIMIT)).as(again.log()).isZero();
      receive.out().await("last", LIMIT);
      List.of(receive, pub, sub).forEach(Program::stop);
      List<String> received = new ArrayList<>(receive.out().all());
      received.remove("last");
      assertThat(received.equals(lines.subList(0, received.size()))).as("in order, once").isTrue();
    } finally {
      run("umount", "--lazy", disk.toString());
    }
  }

  @Test
  void theClockStartsIn1970AndStepsByYears(Testbed testbed) throws IOException {
    Host machine = testbed.host("machine");
    Path state = testbed.folder();
    Path clock = Files.writeString(state.resolve("clock"), "@1970-01-02 00:00:00");
    Program pub = Launcher.ready(withClock(machine, state, clock, "pub t --persistent --ttl 60s"));
    Program holder = withClock(machine, state, clock, "lock dock -- cat");
    Program sub = Launcher.ready(dunlin(machine, state, "sub t --durable log"));
    List<String> years = List.of("1970", "2060", "1999");
    for (String year : years) {
      Path next = Files.writeString(state.resolve("next"), "@" + year + "-01-02 00:00:00");
      Files.move(next, clock, StandardCopyOption.ATOMIC_MOVE);
      Program date = machine.start(faked(clock, List.of("date", "+%Y")), Map.of());
      date.out().await(year, LIMIT);
      pub.writeLine(year);
      sub.out().await(year, LIMIT);
      holder.writeLine(year);
      holder.out().await(year, LIMIT);
    }
    for (Program program : List.of(pub, holder)) {
      program.closeInput();
      assertThat(program.awaitExit(LIMIT)).as(program.log()).isZero();
    }
    assertThat(sub.out().all()).isEqualTo(years);
  }

  private static Program withClock(Host host, Path state, Path clock, String words) {
    List<String> command = new ArrayList<>(List.of(Launcher.PATH));
    command.addAll(List.of(words.split(" ", -1)));
    return host.start(faked(clock, command), Map.of("XDG_STATE_HOME", state.toString()));
  }

  /** Runs a command with libfaketime, which takes its wall clock from a file. */
  private static List<String> faked(Path clock, List<String> command) {
    List<String> all =
        new ArrayList<>(
            List.of(
                "env",
                "LD_PRELOAD=/usr/$LIB/faketime/libfaketimeMT.so.1",
                "FAKETIME_TIMESTAMP_FILE=" + clock,
                "FAKETIME_NO_CACHE=1",
                "FAKETIME_DONT_FAKE_MONOTONIC=1",
                "FAKETIME_FORCE_MONOTONIC_FIX=0",
                "NO_FAKE_STAT=1"));
    all.addAll(command);
    return all;
  }

  private static void run(String... command) throws IOException, InterruptedException {
    assertThat(new ProcessBuilder(command).start().waitFor()).as(command[0]).isZero();
  }
}
