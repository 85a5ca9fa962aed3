package io.dunlin.bench.locks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.bench.worker.Schedule;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One member's process. It says {@link #READY} once it has held the lock. Each line of its input is
 * then a window, as two readings of {@code System.nanoTime}, in which it takes and releases the
 * lock as fast as it can. It answers with that line and a {@link Tally}.
 */
public final class LockWorker {
  static final String READY = "@ready";

  private LockWorker() {}

  static List<String> arguments(LockSystem system, Member member, Path witness) {
    List<String> arguments = new ArrayList<>(List.of(system.name(), witness.toString()));
    arguments.addAll(List.of("" + member.index(), member.interfaceName(), "" + member.folder()));
    arguments.addAll(member.addresses());
    return arguments;
  }

  @SuppressWarnings("CatchAndPrintStackTrace") // The benchmark shows this log.
  public static void main(String[] args) {
    PrintStream answers = System.out;
    System.setOut(System.err);
    List<String> addresses = List.of(args).subList(5, args.length);
    Member member = new Member(Integer.parseInt(args[2]), args[3], Path.of(args[4]), addresses);
    try {
      serve(LockSystem.valueOf(args[0]).open(member), new Witness(Path.of(args[1])), answers);
    } catch (Exception e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }

  private static void serve(Mutex mutex, Witness witness, PrintStream answers) throws Exception {
    mutex.acquire();
    mutex.release();
    answers.println(READY);
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String order = orders.readLine(); order != null; order = orders.readLine()) {
      String[] window = order.split(" ", -1);
      Tally tally = cycle(mutex, witness, Long.parseLong(window[0]), Long.parseLong(window[1]));
      answers.println(order + " " + tally.toLine());
    }
  }

  private static Tally cycle(Mutex mutex, Witness witness, long fromNanos, long untilNanos)
      throws Exception {
    long cycles = 0;
    long handOvers = 0;
    long longestWaitNanos = 0;
    long violations = 0;
    Schedule.sleepUntil(fromNanos);
    for (long askedNanos = System.nanoTime(); askedNanos - untilNanos < 0; ) {
      violations += witness.enter(mutex.acquire()) ? 0 : 1;
      longestWaitNanos = Math.max(longestWaitNanos, System.nanoTime() - askedNanos);
      boolean handedOver = witness.leave();
      mutex.release();
      askedNanos = System.nanoTime();
      if (askedNanos - untilNanos < 0) {
        cycles++;
        handOvers += handedOver ? 1 : 0;
      }
    }
    return new Tally(cycles, handOvers, untilNanos - fromNanos, longestWaitNanos, violations);
  }
}
