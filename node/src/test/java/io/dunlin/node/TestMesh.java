package io.dunlin.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.queue.Backlog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a state folder of its own, and stops the nodes and processes that it starts. */
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class TestMesh {
  static final Duration PATIENCE = Duration.ofSeconds(30);
  static final String MESH = "node-test";

  @TempDir Path home;

  private final List<Node> nodes = new CopyOnWriteArrayList<>();
  private final List<Process> processes = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  Options.Builder options() {
    return Options.builder().environment(Map.of("XDG_STATE_HOME", home.toString())).mesh(MESH);
  }

  Node start(Options.Builder options) {
    Node node = Node.start(options.build());
    nodes.add(node);
    return node;
  }

  Node start() {
    return start(options());
  }

  /** Runs {@link NodeProcess} in a JVM of its own. */
  Process spawn(String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
    command.add(NodeProcess.class.getName());
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("DUNLIN_"));
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    builder.environment().put("XDG_STATE_HOME", home.toString());
    Process process = builder.start();
    processes.add(process);
    return process;
  }

  <T> Future<T> inBackground(Callable<T> work) {
    return threads.submit(work);
  }

  List<Path> registered() throws IOException {
    try (Stream<Path> entries = Files.list(home.resolve("dunlin/local").resolve(MESH))) {
      return entries.toList();
    }
  }

  static String addressOf(Node node) {
    return HostPort.of(node.listenAddress()).toString();
  }

  static Message next(Subscriber subscriber) throws InterruptedException {
    Message message = subscriber.receive(PATIENCE);
    assertThat(message).as("a message on %s", subscriber.pattern()).isNotNull();
    return message;
  }

  static Received next(Receiver receiver) throws InterruptedException {
    Received message = receiver.receive(PATIENCE);
    assertThat(message).as("a stored message").isNotNull();
    return message;
  }

  static String consume(Receiver receiver) throws InterruptedException {
    Received message = next(receiver);
    message.acknowledge();
    return message.text();
  }

  static long waiting(Queues queues) {
    return queues.backlogs().stream().mapToLong(Backlog::messages).sum();
  }

  @AfterEach
  void stopEverything() throws InterruptedException {
    for (Process process : processes) {
      process.destroyForcibly().waitFor();
    }
    nodes.forEach(Node::abort);
    threads.shutdownNow();
    for (Node node : nodes) {
      assertThat(node.stopped()).succeedsWithin(PATIENCE);
    }
  }
}
