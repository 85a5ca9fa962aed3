package io.dunlin.cli;

import io.dunlin.core.lock.ForcedRelease;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;

final class UnlockCommand extends OperatorCommand {
  @Override
  public void describe(CommandSpec spec) {
    spec.usageMessage()
        .description(
            "Take a lock from its holders, on the record.",
            "A pinned lock is free at once, so first make sure that its holder has left.");
    spec.addPositional(Arguments.parameter("NAME", "The lock."))
        .addOption(Arguments.option("--holder", "NODE", "Take it from this node alone."))
        .addOption(Arguments.option("--reason", "TEXT", "For the record that 'locks' shows."));
    Membership.describe(spec);
  }

  @Override
  Request read(Arguments arguments, Streams streams) {
    String name = arguments.parameter();
    Optional<String> holder = arguments.text("--holder");
    String reason = arguments.text("--reason").orElse("");
    return locks -> {
      List<ForcedRelease> releases =
          holder.isPresent()
              ? locks.forceRelease(name, holder.get(), reason)
              : locks.forceRelease(name, reason);
      releases.forEach(release -> streams.printLine(LocksCommand.describe(release)));
      if (releases.isEmpty()) {
        String who = holder.map(node -> "'" + node + "' does not hold").orElse("nobody holds");
        streams.note(who + " lock '" + name + "'; see 'dunlin locks'");
      }
      return releases.isEmpty() ? FAILED : DONE;
    };
  }
}
