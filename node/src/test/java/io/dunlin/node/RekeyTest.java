package io.dunlin.node;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dunlin.core.base.Counter;
import io.dunlin.node.MeshKey.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;

class RekeyTest extends TestMesh {
  @Test
  void aRunningMeshChangesItsKeyLosesNothingAndShutsOutALostDevice() throws Exception {
    Path master = home.resolve("master.key");
    MeshKey.generate(master);
    Node hub = start(withCopy(master, "hub").listen("127.0.0.1:0"));
    Node rover = start(withCopy(master, "rover").peer(addressOf(hub)));
    Node lost = start(withCopy(master, "lost").peer(addressOf(hub)));
    Subscriber kept = rover.subscribe("t");
    Subscriber stolen = lost.subscribe("t");
    Publisher publisher = hub.publisher("t");
    assertThat(publisher.awaitSubscribers(2, PATIENCE)).isTrue();

    for (Step step : Step.values()) {
      assertThat(MeshKey.rekey(master)).isEqualTo(step);
      for (Node node : List.of(hub, rover)) {
        List<String> before = node.keyMarks();
        Files.copy(master, home.resolve(node.name() + ".key"), REPLACE_EXISTING);
        await().atMost(PATIENCE).until(() -> !node.keyMarks().equals(before));
        publisher.publish(step + " " + node.name());
        assertThat(next(kept).text()).isEqualTo(step + " " + node.name());
      }
    }

    assertThat(rover.counters()).containsEntry(Counter.DROP_FORGED, 0L);
    assertThat(hub.keyMarks()).hasSize(1).isEqualTo(rover.keyMarks()).isNotEqualTo(lost.keyMarks());
    await().atMost(PATIENCE).until(() -> hub.counters().get(Counter.DROP_FORGED) > 0);
    for (Message message = stolen.poll(); message != null; message = stolen.poll()) {
      assertThat(message.text()).startsWith("ADDED");
    }
  }

  @Test
  void rekeyingKeepsAFilesAccessAndItsLinks() throws IOException {
    Path real = home.resolve("real.key");
    MeshKey.generate(real);
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(home.resolve("link.key"), real);
    MeshKey.rekey(link);
    assertThat(link).isSymbolicLink();
    assertThat(Files.readAllLines(real)).hasSize(2);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-r-----");
  }

  private Options.Builder withCopy(Path key, String name) throws IOException {
    return options().name(name).keyFile(Files.copy(key, home.resolve(name + ".key")));
  }
}
