package io.dunlin.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.dunlin.node.MeshKey;
import io.dunlin.node.Node;
import io.dunlin.node.Publisher;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class StatusTest extends CommandFixture {
  @Test
  void showsEveryNodeWithItsDestinationsAndNamesASelectorThatExcludesEverything() throws Exception {
    dunlin("sub", "fleet/#", "--name", "screen", "--selector", "depth > 20").ready();
    try (Node rover = Node.start(options().name("rover").build())) {
      Publisher poses = rover.publisher("fleet/pose");
      assertThat(poses.awaitSubscribers(1, Duration.ofSeconds(30))).isTrue();
      poses.publish("here");
      poses.flush(Duration.ofSeconds(30));
      rover.queues().send("jobs", "dig");

      Run status = dunlin("status").exits(0);
      assertThat(status.out())
          .contains("3 nodes within reach")
          .containsPattern("rover +screen +127.0.0.1")
          .containsPattern("fleet/pose +4 +rover +1 ")
          .containsPattern("fleet/# +screen +1 +depth > 20")
          .containsPattern("queue jobs +rover +1 ");

      Run json = dunlin("status", "--json").exits(0);
      assertThat(JsonParser.parseString(json.out()).getAsJsonObject().getAsJsonArray("nodes"))
          .hasSize(3);

      Run why = dunlin("why", "fleet/pose", "--json").exits(0);
      JsonObject finding = JsonParser.parseString(why.out()).getAsJsonObject();
      assertThat(finding.get("cause").getAsString()).isEqualTo("selector");
      assertThat(finding.get("sentence").getAsString()).contains("depth > 20", "screen");
    }
  }

  @Test
  void namesAnotherKeyOnThisMachine() throws Exception {
    Path key = folder.resolve("other.key");
    MeshKey.generate(key);
    dunlin("node", "--key-file", key.toString()).ready();
    Run why = dunlin("why", "anything").exits(0);
    assertThat(why.out()).hasLineCount(1).contains("another key");
  }
}
