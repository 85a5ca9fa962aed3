package io.dunlin.cli;

import static io.dunlin.cli.Streams.count;

import io.dunlin.cli.Worker.Ending;
import io.dunlin.core.message.Selector;
import io.dunlin.core.message.SelectorException;
import io.dunlin.node.Acknowledgement;
import io.dunlin.node.Publisher;
import io.dunlin.node.Subscriber;
import io.dunlin.node.UsageException;
import java.time.Duration;
import java.util.OptionalLong;
import picocli.CommandLine.Model.CommandSpec;

final class SubCommand implements Command {
  @Override
  public void describe(CommandSpec spec) {
    spec.usageMessage().description("Print each message that is published to a topic.");
    spec.addPositional(
            Arguments.parameter("TOPIC", "In it, + stands for any one level, and # for the rest."))
        .addOption(Arguments.option("--count", "N", "Exit after this many messages."))
        .addOption(
            Arguments.option(
                "--timeout",
                "DURATION",
                "Exit after this long: with 1, if --count was not reached or nothing arrived."))
        .addOption(
            Arguments.option("--selector", "CONDITION", "A JMS selector, such as \"depth > 20\"."));
    Membership.describe(spec);
  }

  @Override
  public int run(Arguments arguments, Streams streams) {
    Duration timeout = arguments.duration("--timeout").orElse(Publisher.FOREVER);
    OptionalLong count = arguments.number("--count", 1, Long.MAX_VALUE);
    Selector selector = selector(arguments.text("--selector").orElse(""));

    try (Membership membership = new Membership(arguments, streams)) {
      Subscriber subscriber =
          membership.node().subscribe(arguments.parameter(), Acknowledgement.EXPLICIT);
      Receiving receiving = new Receiving(subscriber, selector, streams);
      streams.note("ready");
      Ending ending =
          Worker.run(
              membership.node(), timeout, () -> receiving.copy(count.orElse(Long.MAX_VALUE)));

      long written = receiving.written();
      boolean tooFew =
          count.isPresent()
              ? ending != Ending.FINISHED && written < count.getAsLong()
              : ending == Ending.TIMED_OUT && written == 0;
      if (tooFew) {
        streams.note(
            (ending == Ending.TIMED_OUT ? "timed out after " : "stopped after ")
                + (count.isPresent() ? written + " of " : "")
                + count(count.orElse(0), "message"));
      }
      if (receiving.missed() > 0) {
        streams.note("missed " + count(receiving.missed(), "message") + " in all");
      }
      return tooFew || receiving.missed() > 0 ? FAILED : DONE;
    }
  }

  private static Selector selector(String text) {
    try {
      return Selector.parse(text);
    } catch (SelectorException e) {
      throw new UsageException("--selector: " + e.getMessage(), e);
    }
  }
}
