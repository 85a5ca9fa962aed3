package io.dunlin.cli;

import static io.dunlin.cli.Run.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.node.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** {@code dunlin lock} in JVMs of its own, on one machine. */
@EnabledOnOs(OS.LINUX)
class LockProcessTest extends CommandFixture {
  /** It and a child hold a file lock until they are killed. Both ignore SIGTERM. */
  private static final String STUBBORN =
      "trap '' TERM; exec 9>\"$0/busy\"; flock 9; sleep 60 & echo $DUNLIN_FENCE >\"$0/in\"; wait";

  /** Fails if anything of {@link #STUBBORN} is left, or if the fence has not risen. */
  private static final String SUCCESSOR =
      "flock -n \"$0/busy\" test \"$DUNLIN_FENCE\" -gt \"$(cat \"$0/in\")\"";

  private Process holding(String lease, String script) throws IOException {
    Process holder = spawn("lock", "x", "--lease", lease, "--", "sh", "-c", script, "" + folder);
    Path in = folder.resolve("in");
    until(() -> Files.exists(in) && Files.size(in) > 0);
    return holder;
  }

  private Run successor() {
    return dunlin("lock", "x", "--", "sh", "-c", SUCCESSOR, "" + folder);
  }

  private static void signal(String name, Process process) throws Exception {
    String line = "kill -s " + name + " " + process.pid();
    assertThat(new ProcessBuilder("sh", "-c", line).start().waitFor()).isZero();
  }

  private static int status(Process process) throws InterruptedException {
    assertThat(process.waitFor(30, TimeUnit.SECONDS)).as("it has exited").isTrue();
    return process.exitValue();
  }

  @Test
  void streamsArgumentsAndStatusPassThroughUntouched() throws Exception {
    String script = "cat; printf '[%s]' \"$@\"; echo \"$DUNLIN_SLOT\" >&2; exit 7";
    Process lock =
        spawn(
            "lock", "x", "--", "sh", "-c", script, "sh", "$HOME", "a b", "*", "", "--", "@f", "-h");
    lock.getOutputStream().write("é\r\n".getBytes(UTF_8));
    lock.getOutputStream().close();

    assertThat(status(lock)).isEqualTo(7);
    assertThat(lock.getInputStream().readAllBytes())
        .asString(UTF_8)
        .isEqualTo("é\r\n[$HOME][a b][*][][--][@f][-h]");
    assertThat(lock.getErrorStream().readAllBytes())
        .asString(UTF_8)
        .isEqualTo("dunlin: ready\n0\n");
  }

  @Test
  void signalsReachTheCommandWhichKeepsTheLockUntilItExits() throws Exception {
    Process holder =
        holding(
            "15s",
            """
            trap 'touch "$0/term"' TERM; trap 'exit 9' USR1
            echo in >"$0/in"; for _ in $(seq 600); do sleep 0.1; done""");
    signal("TERM", holder);
    until(() -> Files.exists(folder.resolve("term")));
    dunlin("lock", "x", "--timeout", "0", "--", "true").exits(1);

    signal("USR1", holder);
    assertThat(status(holder)).isEqualTo(9);
    dunlin("lock", "x", "--timeout", "0", "--", "true").exits(0);
  }

  @Test
  void theGroupDiesWithAKilledJvm() throws Exception {
    Process holder = holding("3s", STUBBORN);
    Run next = successor().ready();
    holder.destroyForcibly();
    next.exits(0);
  }

  @Test
  void theGroupDiesBeforeTheLeaseOfAStoppedJvmEnds() throws Exception {
    // The voter is another, which would grant at the lease's end whatever the holder did.
    try (Node voter = Node.start(options().build())) {
      voter.locks().inspect();
      Process holder = holding("3s", STUBBORN);
      Run next = successor().ready();
      signal("STOP", holder);
      next.exits(0);
      assertThat(status(holder)).isOne();
      assertThat(holder.getErrorStream().readAllBytes()).asString(UTF_8).contains("lease");
    }
  }

  @Test
  void aStoppedHolderThatIsAlsoTheVoterDoesNotBlockTheMachine() throws Exception {
    Process holder = holding("3s", STUBBORN);
    signal("STOP", holder);
    successor().exits(0);
  }

  @Test
  void theGroupDiesIfItsWatchdogDoes() throws Exception {
    Process holder = holding("1m", STUBBORN);
    holder
        .children()
        .filter(child -> child.info().commandLine().orElse("").contains("dunlin-watchdog"))
        .findFirst()
        .orElseThrow()
        .destroyForcibly();
    successor().exits(0);
    assertThat(status(holder)).isOne();
  }
}
