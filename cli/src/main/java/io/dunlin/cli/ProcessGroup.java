package io.dunlin.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.dunlin.node.DunlinException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A command that leads a process group, with this process's standard streams. */
final class ProcessGroup {
  /** Set by the launcher when it changes LC_ALL for the JVM's sake: what it was, or empty. */
  private static final String CALLERS_LOCALE = "dunlin.callersLocale";

  private static final int MAX_LISTINGS = 50;

  // Places in /proc/PID/stat, counted from the field after the name. See proc(5).
  private static final int STATE = 0;
  private static final int GROUP = 2;
  private static final int THREADS = 17;

  private final Process leader;
  private @Nullable String straggler;

  /** The command must make a group of its own process. */
  ProcessGroup(List<String> command, Map<String, String> variables) {
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    builder.environment().putAll(variables);
    String locale = System.getProperty(CALLERS_LOCALE);
    if (locale != null) {
      builder.environment().compute("LC_ALL", (name, ours) -> locale.isEmpty() ? null : locale);
    }
    try {
      leader = builder.start();
    } catch (IOException e) {
      throw new DunlinException("cannot start the command: " + e.getMessage(), e);
    }
  }

  long id() {
    return leader.pid();
  }

  /** The leader's, once it has ended: 128 and the number of a signal that killed it. */
  int status() {
    return leader.exitValue();
  }

  boolean hasLeaderEnded() {
    return !leader.isAlive();
  }

  /** Waits for about this long at most, and says whether every process of the group has ended. */
  boolean awaitEnd(long millis) throws InterruptedException {
    if (straggler != null) {
      Thread.sleep(millis);
    } else if (!leader.waitFor(millis, TimeUnit.MILLISECONDS)) {
      return false;
    }
    if (straggler == null || !isRunningMember(straggler)) {
      straggler = findMember();
    }
    return straggler == null;
  }

  void signal(String name) {
    if (!signal(id(), name) && leader.isAlive() && (name.equals("KILL") || name.equals("TERM"))) {
      // It has yet to make its group, and so to become the user's command.
      leader.destroyForcibly();
    }
  }

  /** Java can signal only single processes, and only to end them. False if none got the signal. */
  static boolean signal(long group, String name) {
    try {
      Process kill =
          new ProcessBuilder(
                  "/bin/sh", "-c", "kill -s \"$1\" -- \"-$2\"", "sh", name, Long.toString(group))
              .redirectError(Redirect.DISCARD)
              .start();
      return kill.onExit().join().exitValue() == 0;
    } catch (IOException e) {
      return false;
    }
  }

  /** Lists again until nothing is new, since a member may fork and exit while the list is read. */
  private @Nullable String findMember() {
    Set<String> seen = new HashSet<>();
    boolean anyNew = true;
    for (int listing = 0; anyNew && listing < MAX_LISTINGS; listing++) {
      anyNew = false;
      for (String entry : Objects.requireNonNull(new File("/proc").list(), "/proc")) {
        if (Character.isDigit(entry.charAt(0)) && seen.add(entry)) {
          anyNew = true;
          if (isRunningMember(entry)) {
            return entry;
          }
        }
      }
    }
    return null;
  }

  /** A zombie does not count: in a container, nothing may ever reap it. */
  private boolean isRunningMember(String pid) {
    String stat;
    try (InputStream in = new FileInputStream(String.join("/", "/proc", pid, "stat"))) {
      stat = new String(in.readNBytes(512), ISO_8859_1);
    } catch (IOException gone) {
      return false;
    }
    String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", THREADS + 2);
    return fields.length > THREADS
        && Long.parseLong(fields[GROUP]) == id()
        && (!"ZX".contains(fields[STATE]) || Integer.parseInt(fields[THREADS]) > 1);
  }
}
