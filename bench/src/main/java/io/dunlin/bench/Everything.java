package io.dunlin.bench;

import io.dunlin.bench.footprint.FootprintBench;
import io.dunlin.bench.suite.Suite;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The command behind {@code bench/run all}. */
@Command(name = "all", description = "Runs every suite, and rewrites the whole benchmark page.")
final class Everything implements Callable<Integer> {
  @Spec CommandSpec spec = CommandSpec.create();

  @Override
  public Integer call() {
    int status = 0;
    for (CommandLine other : spec.parent().subcommands().values()) {
      // The targets include the footprint.
      if (other.getCommand() instanceof Suite suite && !(suite instanceof FootprintBench)) {
        status |= new CommandLine(suite).execute("--write");
      }
    }
    return status == 0 ? 0 : 1;
  }
}
