package io.dunlin.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A started JVM. Its output goes to files, so that a kill loses none of it. */
public final class Child {
  /** For anything that must happen: far longer than it takes. */
  public static final Duration PATIENCE = Duration.ofSeconds(90);

  private static final int SHOWN_LINES = 30;

  private final Path out;
  private final Path err;
  private final Process process;

  Child(ProcessBuilder builder, Path stem) throws IOException {
    out = Path.of(stem + ".out");
    err = Path.of(stem + ".err");
    process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
  }

  /** The whole lines of its standard output. */
  public List<String> output() {
    return lines(out);
  }

  /** Waits for a line, on either stream, that holds this text. */
  public Child awaitLine(String text) {
    await(out.getFileName() + " to say '" + text + "'")
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(20))
        .atMost(PATIENCE)
        .until(() -> !process.isAlive() || hasSaid(text));
    assertThat(hasSaid(text)).as("said '%s' before it ended%n%s", text, log()).isTrue();
    return this;
  }

  private boolean hasSaid(String text) {
    return read(err).contains(text) || read(out).contains(text);
  }

  public void type(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  public void endInput() throws IOException {
    process.getOutputStream().close();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Sends SIGTERM. */
  public void askToStop() {
    process.toHandle().destroy();
  }

  public boolean endsWithin(Duration limit) throws InterruptedException {
    return process.waitFor(limit.toNanos(), TimeUnit.NANOSECONDS);
  }

  public int awaitExit() throws InterruptedException {
    assertThat(endsWithin(PATIENCE)).as("ended in time%n%s", log()).isTrue();
    return process.exitValue();
  }

  /** Sends SIGKILL, and says whether that is what ended it. */
  public boolean kill() {
    process.toHandle().destroyForcibly();
    return process.onExit().join().exitValue() == 128 + 9;
  }

  public String log() {
    List<String> lines = lines(err);
    List<String> shown = lines.subList(Math.max(0, lines.size() - SHOWN_LINES), lines.size());
    return "--- " + err + "\n" + String.join("\n", shown) + "\n";
  }

  private static List<String> lines(Path file) {
    String text = read(file);
    return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
