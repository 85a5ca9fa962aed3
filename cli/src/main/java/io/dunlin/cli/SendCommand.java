package io.dunlin.cli;

import static io.dunlin.cli.Streams.count;
import static io.dunlin.node.Publisher.FOREVER;

import io.dunlin.cli.Worker.Ending;
import io.dunlin.core.queue.Backlog;
import io.dunlin.node.Node;
import io.dunlin.node.Queues;
import java.time.Duration;
import picocli.CommandLine.Model.CommandSpec;

final class SendCommand implements Command {
  @Override
  public void describe(CommandSpec spec) {
    spec.usageMessage()
        .description(
            "Send each line of standard input, or a file, to a queue.",
            "Exits 0 once all is consumed, handed to a keeper, or kept on this disk.");
    spec.addPositional(Arguments.parameter("QUEUE", "Such as fleet/jobs."));
    Input.describe(spec);
    Membership.describe(spec);
  }

  @Override
  public int run(Arguments arguments, Streams streams) {
    Duration timeout = arguments.duration("--timeout").orElse(FOREVER);
    String queue = arguments.parameter();
    Queues.checkName(queue);
    Input input = new Input(arguments, streams);

    try (Membership membership = Membership.brief(arguments, streams)) {
      Node node = membership.node();
      streams.note("ready");
      Storing storing = new Storing(node.queues(), input, queue, false);
      Ending ending = Worker.run(node, timeout, storing::run);
      // Only a closed node has stored the last of what it accepted.
      node.close();
      streams.note(
          (ending == Ending.FINISHED ? "sent " : ending.word() + " after sending ")
              + count(storing.stored(), "message")
              + fate(node.queues(), queue));
      String fault = storing.fault();
      if (fault != null) {
        streams.note(fault);
      }
      return ending == Ending.FINISHED && fault == null ? DONE : FAILED;
    }
  }

  /** The figures take in what earlier runs left in the same store. */
  private static String fate(Queues queues, String queue) {
    StringBuilder fate = new StringBuilder();
    for (Backlog backlog : queues.backlogs()) {
      if (backlog.pattern().isEmpty() && backlog.name().equals(queue)) {
        if (backlog.finished() > 0) {
          fate.append("; ").append(backlog.finished()).append(" consumed or expired");
        }
        if (backlog.handedOver() > 0) {
          fate.append("; ").append(backlog.handedOver()).append(" handed to ");
          fate.append(String.join(", ", backlog.keepers()));
        }
      }
    }
    return fate.toString();
  }
}
