package io.dunlin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.node.Options;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a local mesh of its own, and stops what the test left running. */
abstract class CommandFixture {
  @TempDir Path folder;
  private final List<Run> runs = new ArrayList<>();

  Map<String, String> environment() {
    return Map.of("XDG_STATE_HOME", folder.toString(), "DUNLIN_MESH", "command-test");
  }

  Options.Builder options() {
    return Options.builder().environment(environment());
  }

  Run dunlin(String... arguments) {
    return piping("", arguments);
  }

  Run piping(String input, String... arguments) {
    return redirected(new ByteArrayInputStream(input.getBytes(UTF_8)), null, arguments);
  }

  Run redirected(InputStream in, OutputStream out, String... arguments) {
    Run run = new Run(environment(), in, out, arguments);
    runs.add(run);
    return run;
  }

  @AfterEach
  void stopAll() throws InterruptedException {
    for (Run run : runs) {
      run.stop().join();
    }
  }
}
