package io.dunlin.cli;

import io.dunlin.core.lock.ForcedRelease;
import io.dunlin.core.lock.LockReport;
import io.dunlin.core.lock.LockReport.Party;
import io.dunlin.core.lock.Protocol;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Model.CommandSpec;

final class LocksCommand extends OperatorCommand {
  @Override
  public void describe(CommandSpec spec) {
    spec.usageMessage()
        .description("Show who holds and who waits for locks, and what operators have released.");
    spec.addPositional(
        Arguments.parameter("NAME", "One lock. By default, all.").toBuilder()
            .required(false)
            .arity("0..1")
            .build());
    Membership.describe(spec);
  }

  @Override
  Request read(Arguments arguments, Streams streams) {
    String name = arguments.parameter();
    return locks -> {
      show(name.isEmpty() ? locks.inspect() : locks.inspect(name), streams);
      return DONE;
    };
  }

  private static void show(LockReport report, Streams streams) {
    if (report.locks().isEmpty()) {
      streams.note("nobody holds or waits");
    }
    for (LockReport.Entry lock : report.locks()) {
      for (Party holder : lock.holders()) {
        String slot =
            lock.permits() == 1 ? "" : ", slot " + holder.slot() + " of " + lock.permits();
        streams.printLine(
            lock.name() + ": held by " + describe(holder) + slot + ", fence " + holder.token());
      }
      List<Party> waiters = lock.waiters();
      for (int i = 0; i < waiters.size(); i++) {
        streams.printLine(lock.name() + ": waiter " + (i + 1) + " is " + describe(waiters.get(i)));
      }
    }
    report.releases().forEach(release -> streams.printLine(describe(release)));
    if (report.omitted() > 0) {
      streams.note(report.omitted() + " more are not shown; name one lock to see more of it");
    }
  }

  private static String describe(Party party) {
    return party.node()
        + (party.group().isEmpty() ? "" : ", group " + party.group())
        + (party.protocol() == Protocol.COORDINATOR
            ? ""
            : ", by " + party.protocol().name().toLowerCase(Locale.ROOT))
        + (party.pinned() ? ", pinned" : "")
        + (party.away() ? ", away" : "")
        + ", heard "
        + party.silentMillis() / 1000
        + "s ago";
  }

  static String describe(ForcedRelease release) {
    return release.fence().lock()
        + ": fence "
        + release.fence().token()
        + " taken from "
        + release.holder()
        + " by "
        + release.operator()
        + (release.reason().isEmpty() ? "" : ": " + release.reason());
  }
}
