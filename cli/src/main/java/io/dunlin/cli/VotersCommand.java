package io.dunlin.cli;

import io.dunlin.core.lock.LockReport;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;

final class VotersCommand extends OperatorCommand {
  @Override
  public void describe(CommandSpec spec) {
    spec.usageMessage()
        .description(
            "Show or change the voters that keep the locks.",
            "With both --add and --remove, the one replaces the other.");
    spec.addOption(
            Arguments.option(
                "--add", "NODE", "Seat a running node whose --voters name it, or a wiped voter."))
        .addOption(Arguments.option("--remove", "NODE", "Unseat a voter."));
    Membership.describe(spec);
  }

  @Override
  Request read(Arguments arguments, Streams streams) {
    Optional<String> add = arguments.text("--add");
    Optional<String> remove = arguments.text("--remove");
    return locks -> {
      List<String> voters = List.of();
      if (add.isPresent()) {
        voters = locks.addVoter(add.get().strip());
      }
      if (remove.isPresent()) {
        voters = locks.removeVoter(remove.get().strip());
      }
      if (voters.isEmpty()) {
        LockReport report = locks.inspect();
        voters = report.voters();
        streams.note("the leader is " + report.leader());
      }
      streams.printLine(String.join(",", voters));
      return DONE;
    };
  }
}
