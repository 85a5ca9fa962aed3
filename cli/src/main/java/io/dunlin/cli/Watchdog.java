package io.dunlin.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.dunlin.node.DunlinException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;

/**
 * A shell, in a session of its own, that kills a process group at a deadline or as soon as this JVM
 * has gone. Deadlines are by the machine's uptime, which counts suspend. The command waits at a
 * gate until the watchdog knows its group, so there is no moment at which it runs unguarded.
 */
final class Watchdog implements AutoCloseable {
  private static final long TICK_MILLIS = 10;

  /** A deadline that has moved by less is only the uptime's rounding. */
  private static final long LEAST_EXTENSION_MILLIS = 3 * TICK_MILLIS;

  /**
   * Reads a group and a deadline in ticks, opens the gate, and then reads later deadlines. It kills
   * the leader by its id too, in case that has yet to make its group. Sleeps are short since they
   * do not count suspend. A stopped JVM is woken, for it may be this machine's voter.
   */
  private static final String SCRIPT =
      """
      trap '' HUP INT QUIT TERM PIPE
      jvm=$1
      before() { read -r up _ </proc/uptime && left=$(($1 - ${up%.*}${up#*.})) && [ "$left" -gt 0 ]; }
      end() { kill -s KILL -- "$group" "-$group"; }
      timer() {
        while before "$1"; do
          [ "$left" -le 50 ] || left=50
          sleep "0.$((left / 10))$((left % 10))"
        done
        end
        kill -s CONT "$jvm"
      }
      read -r group deadline && before "$deadline" || exit
      trap 'end; kill -s KILL 0' EXIT
      timer "$deadline" &
      echo go
      while read -r deadline; do
        earlier=$!
        timer "$deadline" &
        kill -s KILL "$earlier"
        wait "$earlier"
      done
      """;

  /** The user's words are only ever "$@", so the shell expands nothing in them. */
  private static final String GATE =
      "read -r dunlin_gate <\"/proc/$1/fd/1\" || exit 1; shift; exec \"$@\"";

  private final Process shell;
  private long deadlineMillis = Long.MAX_VALUE;

  Watchdog() {
    String jvm = Long.toString(ProcessHandle.current().pid());
    try {
      readUptime();
      shell =
          new ProcessBuilder("setsid", "/bin/sh", "-c", SCRIPT, "dunlin-watchdog", jvm)
              .redirectError(Redirect.DISCARD)
              .start();
    } catch (IOException e) {
      throw new DunlinException(
          "cannot start the watchdog ("
              + e.getMessage()
              + "); 'dunlin lock' needs Linux's /proc, and setsid from util-linux or BusyBox",
          e);
    }
  }

  static long uptimeMillis() {
    try {
      return readUptime();
    } catch (IOException e) {
      // Past any deadline, and safe to add to.
      return Long.MAX_VALUE / 2;
    }
  }

  private static long readUptime() throws IOException {
    try (InputStream in = new FileInputStream("/proc/uptime")) {
      String line = new String(in.readNBytes(64), US_ASCII);
      return Long.parseLong(line.substring(0, line.indexOf(' ')).replace(".", "")) * TICK_MILLIS;
    }
  }

  /** A command that leads a new group, and becomes this one once it is {@link #admit admitted}. */
  List<String> gated(List<String> command) {
    List<String> words =
        new ArrayList<>(
            List.of("setsid", "/bin/sh", "-c", GATE, "dunlin", Long.toString(shell.pid())));
    words.addAll(command);
    return words;
  }

  void admit(long group, long byMillis) {
    deadlineMillis = byMillis - byMillis % TICK_MILLIS;
    tell(group + " " + deadlineMillis / TICK_MILLIS);
  }

  void extend(long byMillis) {
    if (byMillis - deadlineMillis >= LEAST_EXTENSION_MILLIS) {
      tell(Long.toString(byMillis / TICK_MILLIS));
      // If this came too late the group is dead, and the old deadline must go on saying so.
      if (!isDue(uptimeMillis())) {
        deadlineMillis = byMillis - byMillis % TICK_MILLIS;
      }
    }
  }

  long deadlineMillis() {
    return deadlineMillis;
  }

  boolean isDue(long nowMillis) {
    return nowMillis >= deadlineMillis;
  }

  boolean isAlive() {
    return shell.isAlive();
  }

  private void tell(String line) {
    try {
      shell.getOutputStream().write(line.concat("\n").getBytes(US_ASCII));
      shell.getOutputStream().flush();
    } catch (IOException e) {
      // It has died, as isAlive will show.
    }
  }

  /** It kills what may be left of the group, and exits. */
  @Override
  public void close() {
    if (!shell.isAlive()) {
      // Its timer may have outlived it.
      ProcessGroup.signal(shell.pid(), "KILL");
    }
    try {
      shell.getOutputStream().close();
    } catch (IOException e) {
      // It has died.
    }
  }
}
