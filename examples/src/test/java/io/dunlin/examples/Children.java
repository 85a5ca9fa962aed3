package io.dunlin.examples;

import io.dunlin.cli.Main;
import io.dunlin.node.Option;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Starts JVMs that keep their state and output in one folder, and kills them when closed. */
public final class Children implements AutoCloseable {
  private static final String TEST_CLASSPATH = System.getProperty("java.class.path");
  private static final String LOGBACK = "ch.qos.logback.classic.spi.LogbackServiceProvider";

  private final Path folder;
  private final List<Child> started = new CopyOnWriteArrayList<>();
  private final Thread reaper = new Thread(() -> started.forEach(Child::kill));

  public Children(Path folder) {
    this.folder = folder;
    Runtime.getRuntime().addShutdownHook(reaper);
  }

  /** Runs an example as its README does, with no test class in reach. */
  public Child example(Map<String, String> options, Class<?> main, String... arguments)
      throws IOException {
    String classpath =
        "target/classes" + File.pathSeparator + Files.readString(Path.of("target/classpath"));
    return start(options, classpath, LOGBACK, main, arguments);
  }

  /** Runs a class of the tests. */
  public Child program(Map<String, String> options, Class<?> main, String... arguments)
      throws IOException {
    return start(options, TEST_CLASSPATH, LOGBACK, main, arguments);
  }

  /** Runs the dunlin command. */
  public Child dunlin(Map<String, String> options, String... arguments) throws IOException {
    return start(options, TEST_CLASSPATH, "io.dunlin.cli.LogProvider", Main.class, arguments);
  }

  /** The node's options go in as variables, so that a program needs no code for them. */
  private Child start(
      Map<String, String> options,
      String classpath,
      String logger,
      Class<?> main,
      String... arguments)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Dslf4j.provider=" + logger,
                "-Dslf4j.internal.verbosity=warn",
                "-cp",
                classpath,
                main.getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(name -> name.startsWith("DUNLIN_"));
    options.forEach((key, value) -> builder.environment().put(Option.named(key).variable(), value));
    Child child = new Child(builder, folder.resolve(started.size() + "-" + options.get("name")));
    started.add(child);
    return child;
  }

  /** The end of each child's log, to show after a failure. */
  public String logs() {
    StringBuilder logs = new StringBuilder();
    started.forEach(child -> logs.append(child.log()));
    return logs.toString();
  }

  @Override
  public void close() {
    started.forEach(Child::kill);
    Runtime.getRuntime().removeShutdownHook(reaper);
  }
}
