package io.dunlin.cli;

import static io.dunlin.cli.Run.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.node.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The lock commands, in this process. What they run shares its streams, and so stays silent. */
@EnabledOnOs(OS.LINUX)
class LockCommandTest extends CommandFixture {
  /** Notes its fence and slot in a file, and runs for as long as that exists. */
  private static final String HOLD =
      "echo $DUNLIN_FENCE $DUNLIN_SLOT >\"$0\"; while [ -e \"$0\" ]; do sleep 0.02; done";

  private final List<Node> nodes = new ArrayList<>();

  private Run words(String line, String... more) {
    List<String> arguments = new ArrayList<>(List.of(line.split(" ", -1)));
    arguments.addAll(List.of(more));
    return dunlin(arguments.toArray(String[]::new));
  }

  private Run hold(String options, String file) {
    return words("lock " + options + " -- sh -c", HOLD, "" + folder.resolve(file));
  }

  private String entered(String file) throws IOException {
    Path path = folder.resolve(file);
    until(() -> Files.exists(path) && Files.size(path) > 0);
    return Files.readString(path).strip();
  }

  private void leave(String file) throws IOException {
    Files.delete(folder.resolve(file));
  }

  private void assertNeverGranted(String options, String... explanation) throws Exception {
    assertThat(refusal(options)).contains(explanation);
  }

  private String refusal(String options) throws Exception {
    Path ran = folder.resolve("ran");
    Run run = words("lock x " + options + " -- touch", "" + ran).exits(1);
    assertThat(ran).doesNotExist();
    return run.err();
  }

  private Node voter(String name, String dataDir, String... voters) {
    Node node =
        Node.start(options().name(name).voters(voters).dataDir(folder.resolve(dataDir)).build());
    nodes.add(node);
    return node;
  }

  @AfterEach
  void stopNodes() {
    nodes.forEach(Node::abort);
  }

  @Test
  void twoPermitsAdmitTwoAndTheThirdIsSeenToWait() throws Exception {
    Run first = hold("lane --permits 2 --name a", "a");
    assertThat(entered("a")).matches("[1-9]\\d* 0");
    hold("lane --permits 2 --name b", "b");
    assertThat(entered("b")).matches("[1-9]\\d* 1");
    hold("lane --permits 2 --name c", "c");

    until(() -> words("locks lane").exits(0).out().contains("lane: waiter 1 is c,"));
    assertThat(words("locks").exits(0).out())
        .containsPattern("lane: held by b, .* slot 1 of 2, fence " + entered("b").split(" ", 2)[0]);
    assertThat(folder.resolve("c")).doesNotExist();
    leave("a");
    first.exits(0);
    assertThat(entered("c")).endsWith(" 0");
  }

  @Test
  void aGroupSharesOneFenceAndKeepsOthersOut() throws Exception {
    hold("x --group north", "a");
    String fence = entered("a");
    hold("x --group north", "b");
    assertThat(entered("b")).isEqualTo(fence);
    assertNeverGranted("--group south --timeout 0", "'x'");
    assertNeverGranted("--timeout 1s", "timed out after 1000ms waiting for lock 'x'");
  }

  @Test
  void severalNamesGiveAFenceEach() throws Exception {
    hold("y x", "a");
    assertThat(entered("a")).matches("\\d+ \\d+ 0 0");
    assertNeverGranted("--timeout 0", "'x'");
  }

  @Test
  void theLockIsHeldUntilTheCommandsLastProcessEnds() throws Exception {
    Run run = words("lock x -- sh -c", "(" + HOLD + ") & exit 3", "" + folder.resolve("a"));
    run.says("holding the lock until its other processes do");
    entered("a");
    assertNeverGranted("--timeout 0", "'x'");
    leave("a");
    run.exits(3);
  }

  @Test
  void anOperatorsReleaseStopsTheCommandAndIsRecorded() throws Exception {
    Run holder = hold("x --name robot --lease 3s", "a");
    entered("a");
    words("unlock x --name operator --reason stuck").exits(0);
    assertThat(holder.exits(1).err()).contains("stopped the command", "an operator");
    assertThat(words("locks").exits(0).out()).contains("taken from robot by operator: stuck");
    assertThat(words("unlock x").exits(1).err()).contains("nobody holds lock 'x'");
  }

  @Test
  void mismatchedPermitsAreRefused() throws Exception {
    hold("x --permits 2", "a");
    entered("a");
    assertNeverGranted("--permits 3", "permits", "2", "3");
  }

  @Test
  void noQuorumIsAnError() throws Exception {
    voter("a", "a", "a", "b", "c");
    assertNeverGranted("--voters a,b,c --quorum-timeout 1s", "no quorum", "a,b,c");
    assertNeverGranted("--voters a,b,c --timeout 200ms", "no quorum", "a,b,c");
  }

  @Test
  void conflictingListsAreRefusedAndAWipedVoterStaysOutUntilItIsAdded() throws Exception {
    String[] all = {"a", "b", "c"};
    List<Node> voters = List.of(voter("a", "a", all), voter("b", "b", all), voter("c", "c", all));
    for (Node node : voters) {
      assertThat(node.locks().inspect().voters()).containsExactly(all);
    }
    assertNeverGranted("--voters a,b,d", "conflicting voter lists", "a,b,c", "a,b,d");
    assertNeverGranted("--timeout 5s", "conflicting voter lists");

    voters.get(2).abort();
    Node wiped = voter("c", "blank", all);
    until(() -> wiped.locks().problems().toString().contains("wiped"));
    voters.get(1).abort();
    // On a slow machine, the first try may end before it has heard from that voter.
    until(() -> refusal("--voters a,b,c --quorum-timeout 1s").contains("voter 'c' may not vote"));

    voter("b", "b", all);
    assertThat(words("voters --add c --voters a,b,c").exits(0).out()).isEqualTo("a,b,c\n");
    until(() -> wiped.locks().problems().isEmpty());
    voters.get(0).abort();
    words("lock x --voters c,b,a -- true").exits(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lock x true                                  | then -- and a command
          lock -- true                                 | give the lock's name
          lock x --                                    | then -- and a command
          lock x x -- true                             | named twice
          lock x --permits 0 -- true                   | --permits takes a whole number
          lock x --permits 2 --group g -- true         | one of --permits and --group
          lock x --lease 1ms -- true                   | from 500ms to 24h
          lock x --protocol raft -- true               | coordinator, token or walk
          lock x --protocol walk -- true               | needs a roster
          lock x --listen 127.0.0.1:0 -- true          | need voters
          lock x --voters a,b,c,d,e,f,g,h,i,j -- true  | at most 9 voters
          voters --add a                               | no list of voters
          """)
  void badUsageIsNamed(String line, String explanation) throws Exception {
    assertThat(words(line).exits(2).err()).contains(explanation);
  }
}
