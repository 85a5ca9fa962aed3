package io.dunlin.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no SIGTERM")
class SignalTest extends CommandFixture {
  @Test
  void aRealProcessWritesUtf8InAnyLocaleAndLeavesCleanly() throws Exception {
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    String java = ProcessHandle.current().info().command().orElseThrow();
    String classpath = System.getProperty("java.class.path");
    ProcessBuilder builder =
        new ProcessBuilder(java, "-cp", classpath, Main.class.getName(), "sub", "t", "--stats")
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment());
    Process sub = builder.start();
    try {
      piping("é€\n", "pub", "t", "--wait-for", "1").exits(0);
      sub.destroy();
      assertThat(sub.waitFor(30, TimeUnit.SECONDS)).isTrue();
      assertThat(sub.exitValue()).isZero();
      assertThat(Files.readString(out)).isEqualTo("é€\n");
      assertThat(Files.readString(err)).contains("dunlin: messages_delivered 1\n");
    } finally {
      sub.destroyForcibly();
    }
  }
}
