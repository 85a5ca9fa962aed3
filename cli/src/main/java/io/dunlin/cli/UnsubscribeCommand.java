package io.dunlin.cli;

import io.dunlin.core.queue.SubscriptionName;
import picocli.CommandLine.Model.CommandSpec;

final class UnsubscribeCommand implements Command {
  @Override
  public void describe(CommandSpec spec) {
    spec.usageMessage().description("End a durable subscription, and discard its messages.");
    spec.addPositional(Arguments.parameter("NAME", "As given to 'sub --durable', or in JMS."))
        .addOption(Arguments.option("--client-id", "ID", "The JMS client id that it belongs to."));
    Membership.describe(spec);
  }

  @Override
  public int run(Arguments arguments, Streams streams) {
    SubscriptionName name =
        new SubscriptionName(arguments.text("--client-id").orElse(""), arguments.parameter(), true);
    try (Membership membership = Membership.brief(arguments, streams)) {
      streams.note("ready");
      membership.node().queues().unsubscribe(name);
      streams.note("ended " + name);
      return DONE;
    }
  }
}
