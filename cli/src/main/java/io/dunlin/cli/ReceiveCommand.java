package io.dunlin.cli;

import io.dunlin.node.Node;
import picocli.CommandLine.Model.CommandSpec;

final class ReceiveCommand implements Command {
  @Override
  public void describe(CommandSpec spec) {
    spec.usageMessage().description("Print and consume each message of a queue.");
    spec.addPositional(Arguments.parameter("QUEUE", "Such as fleet/jobs."));
    Output.describe(spec);
    Membership.describe(spec);
  }

  @Override
  public int run(Arguments arguments, Streams streams) {
    Output output = new Output(arguments, streams);
    try (Membership membership = Membership.brief(arguments, streams)) {
      Node node = membership.node();
      return output.consume(
          node, node.queues().receiver(arguments.parameter(), output.selectorText()));
    }
  }
}
