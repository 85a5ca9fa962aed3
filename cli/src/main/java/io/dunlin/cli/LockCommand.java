package io.dunlin.cli;

import io.dunlin.core.lock.Fence;
import io.dunlin.core.lock.LockProblem.Kind;
import io.dunlin.core.lock.LockRequest;
import io.dunlin.core.lock.LockSpec;
import io.dunlin.core.lock.Protocol;
import io.dunlin.node.Lease;
import io.dunlin.node.LockException;
import io.dunlin.node.Locks;
import io.dunlin.node.MeshLock;
import io.dunlin.node.Option;
import io.dunlin.node.Options;
import io.dunlin.node.Publisher;
import io.dunlin.node.UsageException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import picocli.CommandLine.Model.CommandSpec;

/** Runs a command under a lock. */
final class LockCommand implements Command {
  private static final Duration LEAST_QUORUM_TIMEOUT = Duration.ofSeconds(1);
  private static final Duration USUAL_QUORUM_TIMEOUT = Duration.ofSeconds(10);

  @Override
  public void describe(CommandSpec spec) {
    spec.usageMessage()
        .customSynopsis("dunlin lock [OPTIONS] NAME... -- COMMAND [ARGUMENT...]")
        .description(
            "Run a command under a lock, and return its status.",
            "It gets DUNLIN_FENCE and DUNLIN_SLOT, and is killed before the lease can run out.");
    spec.addPositional(Arguments.parameters("NAME", "The lock. Several are taken all or nothing."))
        .addOption(Arguments.option("--permits", "L", "Admit up to this many holders. Default: 1."))
        .addOption(Arguments.option("--group", "G", "Share the lock with others of this group."))
        .addOption(
            Arguments.option(
                "--lease", "DURATION", "How long the lock outlives a silent holder. Default: 15s."))
        .addOption(
            Arguments.option(
                "--timeout", "DURATION", "Exit 1 if it is not granted by then. 0 joins no line."))
        .addOption(
            Arguments.option("--protocol", "NAME", "coordinator (the default), token or walk."))
        .addOption(
            Arguments.flag("--pin", "If this process dies, hold the lock until 'dunlin unlock'."));
    Membership.describe(spec);
  }

  @Override
  public int run(Arguments arguments, Streams streams) {
    List<String> command = arguments.afterDashes();
    List<String> names = arguments.parametersBeforeDashes();
    if (names.isEmpty() || command.isEmpty()) {
      throw new UsageException(
          "give the lock's name, then -- and a command, as in: dunlin lock dock -- ./charge.sh");
    }
    Terms terms = Terms.read(arguments);
    Optional<Duration> timeout = arguments.duration("--timeout");
    Options.Builder options = Membership.options(arguments, streams);
    timeout.ifPresent(time -> options.setDefault(Option.QUORUM_TIMEOUT, quorumTimeout(time)));

    try (Membership membership = Membership.brief(options, arguments, streams);
        Job job = new Job(terms.lease(), streams)) {
      MeshLock lock = terms.of(names, membership.node().locks());
      if (timeout.isPresent()) {
        lock = lock.patient(problem -> streams.note("still waiting: " + problem.getMessage()));
      }
      streams.note("ready");
      try (Lease lease = lock.acquire(timeout.orElse(Publisher.FOREVER))) {
        return job.run(command, variables(lease.fences()), lease);
      }
    } catch (InterruptedException e) {
      streams.note("stopped before the command began");
      return FAILED;
    } catch (LockException e) {
      throw asUsageIfSo(e);
    }
  }

  static RuntimeException asUsageIfSo(LockException e) {
    return e.kind() == Kind.NOT_CONFIGURED || e.kind() == Kind.UNSUPPORTED
        ? new UsageException(String.valueOf(e.getMessage()), e)
        : e;
  }

  /** Short enough that the voters' silence is explained before the timeout. */
  private static String quorumTimeout(Duration timeout) {
    long millis = timeout.isZero() ? Long.MAX_VALUE : timeout.toMillis() * 4 / 5;
    long least = LEAST_QUORUM_TIMEOUT.toMillis();
    return Math.max(least, Math.min(millis, USUAL_QUORUM_TIMEOUT.toMillis())) + "ms";
  }

  private static Map<String, String> variables(List<Fence> fences) {
    StringJoiner tokens = new StringJoiner(" ");
    StringJoiner slots = new StringJoiner(" ");
    for (Fence fence : fences) {
      tokens.add(Long.toString(fence.token()));
      slots.add(Integer.toString(fence.slot()));
    }
    return Map.of("DUNLIN_FENCE", tokens.toString(), "DUNLIN_SLOT", slots.toString());
  }

  private record Terms(
      int permits, Optional<String> group, Duration lease, Protocol protocol, boolean pinned) {

    static Terms read(Arguments arguments) {
      int permits = (int) arguments.number("--permits", 1, LockSpec.MAX_PERMITS).orElse(1);
      Optional<String> group = arguments.text("--group");
      if (permits > 1 && group.isPresent()) {
        throw new UsageException(
            "a group lock admits any number of one group; give one of --permits and --group");
      }
      return new Terms(
          permits,
          group,
          arguments.duration("--lease").orElse(LockRequest.DEFAULT_LEASE),
          arguments.has("--protocol")
              ? protocol(arguments.all("--protocol").get(0))
              : Protocol.COORDINATOR,
          arguments.has("--pin"));
    }

    private static Protocol protocol(String name) {
      for (Protocol protocol : Protocol.values()) {
        if (protocol.name().equalsIgnoreCase(name.strip())) {
          return protocol;
        }
      }
      throw new UsageException(
          "--protocol: '" + name + "' is not known; use coordinator, token or walk");
    }

    MeshLock of(List<String> names, Locks locks) {
      MeshLock all = one(names.get(0), locks).withLease(lease).withProtocol(protocol);
      for (String name : names.subList(1, names.size())) {
        all = all.and(one(name, locks));
      }
      return pinned ? all.pinned() : all;
    }

    private MeshLock one(String name, Locks locks) {
      return group.isPresent() ? locks.group(name, group.get()) : locks.semaphore(name, permits);
    }
  }
}
