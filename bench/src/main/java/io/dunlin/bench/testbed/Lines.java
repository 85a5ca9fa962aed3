package io.dunlin.bench.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** What a process has written to one stream so far. Any thread may read it or wait on it. */
public final class Lines {
  private static final int SHOWN_LINE_CHARS = 300;

  private final String label;
  private final List<String> lines = new ArrayList<>();
  private boolean ended;

  Lines(String label, InputStream stream) {
    this.label = label;
    Thread reader = new Thread(() -> collect(stream), label);
    reader.setDaemon(true);
    reader.start();
  }

  public synchronized List<String> all() {
    return List.copyOf(lines);
  }

  public synchronized int count() {
    return lines.size();
  }

  /** Waits until there are at least this many lines. */
  public synchronized void awaitCount(int count, Duration limit) {
    long deadlineNanos = System.nanoTime() + limit.toNanos();
    while (lines.size() < count) {
      awaitChange(count + " lines", deadlineNanos);
    }
  }

  /** Waits for the first line, past or future, that holds this text. */
  public String await(String text, Duration limit) {
    return await('"' + text + '"', line -> line.contains(text), limit);
  }

  /** Waits for the first line, past or future, that passes the test. */
  public synchronized String await(String what, Predicate<String> test, Duration limit) {
    long deadlineNanos = System.nanoTime() + limit.toNanos();
    for (int next = 0; ; next++) {
      while (next == lines.size()) {
        awaitChange(what, deadlineNanos);
      }
      if (test.test(lines.get(next))) {
        return lines.get(next);
      }
    }
  }

  synchronized void awaitEnd(Duration limit) {
    long deadlineNanos = System.nanoTime() + limit.toNanos();
    while (!ended) {
      awaitChange("its end", deadlineNanos);
    }
  }

  synchronized String tail(int count, String margin) {
    int first = Math.max(0, lines.size() - count);
    StringBuilder text = new StringBuilder(first > 0 ? margin + "(" + first + " more)\n" : "");
    for (String line : lines.subList(first, lines.size())) {
      text.append(margin).append(line, 0, Math.min(line.length(), SHOWN_LINE_CHARS)).append('\n');
    }
    return text.toString();
  }

  @SuppressWarnings("WaitNotInLoop") // Every caller loops.
  private void awaitChange(String what, long deadlineNanos) {
    long leftNanos = deadlineNanos - System.nanoTime();
    if (ended || leftNanos <= 0) {
      throw new TestbedException(
          "%s %s after %d lines, while waiting for %s"
              .formatted(label, ended ? "ended" : "timed out", lines.size(), what));
    }
    try {
      TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
    } catch (InterruptedException e) {
      throw TestbedException.interrupted(e);
    }
  }

  private void collect(InputStream stream) {
    try (BufferedReader reader = new BufferedReader(new InputStreamReader(stream, UTF_8))) {
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        add(line);
      }
    } catch (IOException e) {
      add("(unreadable from here: " + e + ")");
    } finally {
      end();
    }
  }

  private synchronized void add(String line) {
    lines.add(line);
    notifyAll();
  }

  private synchronized void end() {
    ended = true;
    notifyAll();
  }
}
