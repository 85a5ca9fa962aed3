package io.dunlin.cli;

import io.dunlin.cli.demo.Demo;
import org.slf4j.event.Level;
import picocli.CommandLine.Model.CommandSpec;

final class DemoCommand implements Command {
  @Override
  public void describe(CommandSpec spec) {
    spec.usageMessage()
        .description("Watch messages cross a lossy mesh on this machine, while a relay crashes.");
  }

  @Override
  @SuppressWarnings("SystemConsoleNull") // Null is the only sign of a terminal that Java 17 has.
  public int run(Arguments arguments, Streams streams) {
    // Six nodes' news would tear the picture.
    LogProvider.show(Level.ERROR);
    boolean terminal =
        System.console() != null
            && !streams.environment().getOrDefault("TERM", "dumb").equals("dumb");
    boolean colour = streams.environment().getOrDefault("NO_COLOR", "").isEmpty();
    new Demo(Demo.Plan.STANDARD, streams::print, terminal, colour).run();
    return DONE;
  }
}
