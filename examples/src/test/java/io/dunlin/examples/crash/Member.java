package io.dunlin.examples.crash;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.dunlin.core.queue.InDoubt;
import io.dunlin.examples.Child;
import io.dunlin.examples.Children;
import io.dunlin.node.Node;
import io.dunlin.node.Options;
import io.dunlin.node.Queues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/** One named node and its store, through all its lives. */
final class Member {
  enum Role {
    SENDER,
    KEEPER,
    WORKER
  }

  static final String MESH = "kills";

  final Role role;
  private final String name;
  private final Path dataDir;
  private final Children children;
  private final List<Child> lives = new ArrayList<>();
  private boolean running;

  Member(Role role, String name, Path dataDir, Children children) {
    this.role = role;
    this.name = name;
    this.dataDir = dataDir;
    this.children = children;
  }

  Child life() {
    return lives.get(lives.size() - 1);
  }

  /** Whether the test has left it running. One that dies by itself fails its next check. */
  boolean isRunning() {
    return running;
  }

  void start(long seed) throws IOException {
    running = true;
    Map<String, String> options = Map.of("name", name, "data-dir", dataDir.toString());
    String[] arguments = {"dunlin://" + MESH, name + "." + lives.size(), "" + seed};
    lives.add(
        switch (role) {
          case SENDER -> children.program(options, Sender.class, arguments);
          case WORKER -> children.program(options, Worker.class, arguments);
          case KEEPER -> children.dunlin(options, "node", "--mesh", MESH);
        });
  }

  /** Returns as its node begins to close, and so to hand over. */
  void beginToLeave() throws IOException {
    life().awaitLine("ready");
    if (role == Role.KEEPER) {
      life().askToStop();
    } else {
      life().endInput();
      life().awaitLine("leaving");
    }
  }

  void awaitCleanExit() throws InterruptedException {
    running = false;
    assertThat(life().awaitExit()).as("exit status%n%s", life().log()).isZero();
  }

  /** Returns false if it had just ended cleanly. */
  boolean kill() throws InterruptedException {
    running = false;
    boolean killed = life().kill();
    if (!killed) {
      awaitCleanExit();
    }
    return killed;
  }

  Stream<String> output() {
    return lives.stream().flatMap(life -> life.output().stream());
  }

  /** Asks a copy of the stopped node's store, so that its next life still has to recover. */
  List<InDoubt> peekAtDoubts() throws IOException {
    Path copy = Files.createTempDirectory(dataDir.getParent(), "copy");
    Path store = Path.of("stores", MESH, name);
    Logger log = (Logger) LoggerFactory.getLogger(Node.class);
    log.setLevel(Level.ERROR); // It would warn that the store has been copied.
    try {
      if (Files.exists(dataDir.resolve(store))) {
        FileSystemUtils.copyRecursively(dataDir.resolve(store), copy.resolve(store));
      }
      return inspect(copy, Queues::inDoubt);
    } finally {
      log.setLevel(null);
      FileSystemUtils.deleteRecursively(copy);
    }
  }

  /** Asks the stopped node's own store. */
  <T> T inspect(Function<Queues, T> question) {
    return inspect(dataDir, question);
  }

  private <T> T inspect(Path folder, Function<Queues, T> question) {
    Node node =
        Node.start(Options.fromUrl("dunlin://" + MESH + "?data-dir=" + folder).offline(name));
    try {
      return question.apply(node.queues());
    } finally {
      node.abort();
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
