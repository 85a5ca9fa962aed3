package io.dunlin.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;

class IdentityTest extends TestMesh {
  @Test
  void unnamedNodesTakeTheFirstFreeNumber() {
    Node first = start();
    Node second = start();
    assertThat(first.name()).matches("[a-z0-9_-]+-1");
    assertThat(second.name()).isEqualTo(first.name().replaceAll("1$", "2"));
    first.close();
    Node third = start();
    assertThat(third.name()).isEqualTo(first.name());
    assertThat(third.id()).isNotEqualTo(first.id());
  }

  @Test
  void aRefusedOpenerInThisJvmLeavesTheNameLockedAgainstOtherProcesses() throws IOException {
    start(options().name("rover"));
    assertThatThrownBy(() -> start(options().name("rover")))
        .isInstanceOf(DunlinException.class)
        .hasMessageContainingAll("'rover'", "already running");
    assertThat(spawn("hold", "rover").inputReader(UTF_8).readLine()).contains("already running");
    assertThat(start(options().name("rover").mesh(MESH + "-other")).name()).isEqualTo("rover");
  }

  @Test
  void aKilledProcessLeavesItsNameFreeAndItsEntryIsCleaned() throws Exception {
    Process process = spawn("hold", "rover");
    assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("holding rover");
    assertThatThrownBy(() -> start(options().name("rover"))).hasMessageContaining("already");
    process.destroyForcibly().waitFor();
    Path stale = registered().get(0);

    Node node = start(options().name("rover"));
    assertThat(registered()).hasSize(1).doesNotContain(stale);
    node.close();
    assertThat(registered()).isEmpty();
  }

  @Test
  void anyNameStaysInsideItsMeshFolder() throws IOException {
    start(options().name("../Up"));
    assertThat(Files.readString(home.resolve("dunlin/stores/node-test/%2e%2e%2f%55p/format")))
        .isEqualTo("1\n");
  }

  @Test
  void aStoreOfAnotherFormatIsRefusedAndKept() throws IOException {
    start(options().name("rover")).close();
    Path format = Files.writeString(home.resolve("dunlin/stores/node-test/rover/format"), "2\n");
    assertThatThrownBy(() -> start(options().name("rover"))).hasMessageContaining("format '2'");
    assertThat(format).hasContent("2");
  }

  @Test
  void aFailedStartGivesItsNameBack() {
    Node holder = start(options().listen("127.0.0.1:0"));
    assertThatThrownBy(() -> start(options().name("rover").listen(addressOf(holder))))
        .hasMessageContaining("cannot listen on " + addressOf(holder));
    assertThat(start(options().name("rover")).name()).isEqualTo("rover");
  }

  @Test
  void dataDirMovesTheStoreButNotTheUsersKey() throws IOException {
    start(options().name("rover").dataDir(home.resolve("data")));
    assertThat(home.resolve("data/stores/node-test/rover")).isDirectory();
    assertThat(home.resolve("data/local.key")).doesNotExist();
    assertThat(Files.getPosixFilePermissions(home.resolve("dunlin/local.key")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void dataDirStandsInForAnUnusableStateFolder() throws IOException {
    Files.createFile(home.resolve("dunlin"));
    assertThatThrownBy(this::start).hasMessageContaining("data-dir");
    start(options().dataDir(home.resolve("data")));
    assertThat(home.resolve("data/local.key")).exists();
  }
}
