package io.dunlin.cli;

import picocli.CommandLine.Model.CommandSpec;

/**
 * One run of one subcommand. Commands describe themselves through picocli's programmatic API, which
 * starts much faster than its annotations. An interrupt asks a running command to stop.
 */
interface Command {
  int DONE = 0;
  int FAILED = 1;
  int BAD_USAGE = 2;

  /** Adds its description, parameters and options. */
  void describe(CommandSpec spec);

  /** Returns the exit code, or throws a {@code DunlinException} whose message is for the user. */
  int run(Arguments arguments, Streams streams);
}
