package io.dunlin.bench.testbed;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Removes a testbed's processes, namespaces and folders. It is a process that acts when its input
 * ends, because that also happens when this JVM is killed and no shutdown hook would run. It has a
 * session of its own so that Ctrl-C passes it by.
 */
final class Janitor {
  private static final String SCRIPT =
      """
      trap '' PIPE TERM HUP
      list=$(cat)
      echo "$list" | sed -n 's/^namespace //p' | while read -r name; do
        for attempt in $(seq 100); do
          pids=$(ip netns pids "$name" 2>/dev/null)
          [ -n "$pids" ] || break
          kill -9 $pids 2>/dev/null
          sleep 0.02
        done
        ip netns delete "$name"
      done
      echo "$list" | sed -n 's/^folder //p' | while read -r folder; do rm -rf -- "$folder"; done
      """;

  private final Program program =
      new Program("janitor", List.of("setsid", "--wait", "sh", "-c", SCRIPT), Map.of());

  void watchNamespace(String name) {
    program.writeLine("namespace " + name);
  }

  void watchFolder(Path folder) {
    program.writeLine("folder " + folder);
  }

  void sweep() {
    program.closeInput();
    program.awaitExit(Duration.ofSeconds(60));
  }
}
