package io.dunlin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.node.Options;
import java.io.ByteArrayInputStream;
import java.io.IOException;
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
  private final List<Process> processes = new ArrayList<>();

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

  /** Runs a command in a JVM of its own. */
  Process spawn(String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(ProcessHandle.current().info().command().orElseThrow());
    command.addAll(
        List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
    command.add(Main.class.getName());
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().clear();
    builder.environment().putAll(environment());
    Process process = builder.start();
    processes.add(process);
    return process;
  }

  @AfterEach
  void stopAll() throws InterruptedException {
    for (Process process : processes) {
      process.destroyForcibly().waitFor();
    }
    for (Run run : runs) {
      run.stop().join();
    }
  }
}
