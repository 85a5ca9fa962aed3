package io.dunlin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** A command running in this process, through the entry point that {@link Main} calls. */
final class Run {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final FutureTask<Integer> result;
  private final Thread thread;

  /** Standard output is kept if {@code redirect} is null. */
  Run(Map<String, String> environment, InputStream in, OutputStream redirect, String... arguments) {
    Streams streams =
        new Streams(in, redirect == null ? out : redirect, new PrintStream(err), environment);
    result = new FutureTask<>(() -> Dunlin.run(streams, arguments));
    thread = new Thread(result, "test-command");
    thread.setDaemon(true);
    thread.start();
  }

  static void until(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).atMost(PATIENCE).until(condition);
  }

  Run says(String text) {
    until(() -> result.isDone() || err().contains(text));
    assertThat(err()).contains(text);
    return this;
  }

  Run ready() {
    return says("dunlin: ready\n");
  }

  Run exits(int code) throws Exception {
    int actual = result.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    assertThat(actual).as("exit code, after%n%s", err()).isEqualTo(code);
    return this;
  }

  /** What a signal does. */
  Run stop() {
    thread.interrupt();
    return this;
  }

  void join() throws InterruptedException {
    thread.join(PATIENCE.toMillis());
  }

  byte[] bytes() {
    return out.toByteArray();
  }

  String out() {
    return out.toString(UTF_8);
  }

  String err() {
    return err.toString(UTF_8);
  }
}
