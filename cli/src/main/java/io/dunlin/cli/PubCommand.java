package io.dunlin.cli;

import static io.dunlin.cli.Streams.count;
import static io.dunlin.node.Publisher.FOREVER;
import static io.dunlin.node.Publisher.MAX_BODY_BYTES;

import io.dunlin.cli.Worker.Ending;
import io.dunlin.core.message.Envelope;
import io.dunlin.node.Node;
import io.dunlin.node.Publisher;
import io.dunlin.node.UsageException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.OptionalLong;
import picocli.CommandLine.Model.CommandSpec;

final class PubCommand implements Command {
  /** How long to look for a first subscriber. On a network, neighbours may still be starting. */
  private static final Duration LOCAL_SEARCH = Duration.ofMillis(700);

  private static final Duration NETWORK_SEARCH = Duration.ofSeconds(5);

  @Override
  public void describe(CommandSpec spec) {
    spec.usageMessage()
        .description(
            "Publish each line of standard input, or a file, to a topic.",
            "Exits 0 once every subscriber that it found has everything.");
    spec.addPositional(Arguments.parameter("TOPIC", "Such as fleet/rover1/position."))
        .addOption(
            Arguments.option("--file", "PATH", "Send this file as one message; - is the input."))
        .addOption(Arguments.option("--wait-for", "N", "Send once N subscribers are found."))
        .addOption(
            Arguments.option("--ttl", "DURATION", "Never deliver a message older than this."))
        .addOption(Arguments.option("--priority", "0-9", "9 is the most urgent. Default: 4."))
        .addOption(
            Arguments.option("--timeout", "DURATION", "Give up after this long, and exit 1."));
    Membership.describe(spec);
  }

  @Override
  public int run(Arguments arguments, Streams streams) {
    Duration timeout = arguments.duration("--timeout").orElse(FOREVER);
    // Rounded up, since zero means no limit.
    long ttlMillis =
        arguments.duration("--ttl").orElse(Duration.ZERO).plusNanos(999_999).toMillis();
    int priority = (int) arguments.number("--priority", 0, 9).orElse(Node.DEFAULT_PRIORITY);
    OptionalLong waitFor = arguments.number("--wait-for", 0, Integer.MAX_VALUE);
    byte[] file = arguments.text("--file").map(name -> read(name, streams)).orElse(null);

    try (Membership membership = new Membership(arguments, streams)) {
      Node node = membership.node();
      Publisher publisher = node.publisher(arguments.parameter(), priority);
      streams.note("ready");
      Duration search = membership.localOnly() ? LOCAL_SEARCH : NETWORK_SEARCH;
      Sending sending = new Sending(publisher, streams, ttlMillis);
      Ending ending =
          Worker.run(
              node,
              timeout,
              () -> {
                sending.findSubscribers(waitFor, search);
                sending.send(file);
              });
      if (ending == Ending.FINISHED) {
        return sending.report();
      }
      streams.note((ending == Ending.TIMED_OUT ? "timed out " : "stopped ") + sending.progress());
      if (ending == Ending.TIMED_OUT) {
        if (sending.searching()) {
          streams.note("found " + count(publisher.subscribers(), "subscriber"));
        }
        // A close would go on waiting for whoever has just used up the time.
        node.abort();
      }
      return FAILED;
    }
  }

  private static byte[] read(String name, Streams streams) {
    boolean standardInput = name.equals("-");
    if (standardInput || new File(name).length() <= MAX_BODY_BYTES) {
      // A pipe or a device has no length, so the read is bounded too.
      try (InputStream in = standardInput ? streams.in() : new FileInputStream(name)) {
        byte[] body = in.readNBytes(MAX_BODY_BYTES + 1);
        if (body.length <= MAX_BODY_BYTES) {
          return Envelope.encodeBytes(body);
        }
      } catch (IOException e) {
        throw new UsageException("cannot read " + e.getMessage() + "; check --file", e);
      }
    }
    throw new UsageException(
        "'" + name + "' is over a message's limit of " + (MAX_BODY_BYTES >> 20) + " MiB; split it");
  }
}
