package io.dunlin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.cli.demo.LossyLink;
import io.dunlin.node.FileProgress;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FileCommandsTest extends CommandFixture {
  private static final int MIDWAY_BYTES = 3_000_000;

  private final byte[] content = new byte[9_000_000];
  private Path file;
  private Path inbox;
  private LossyLink link;

  @BeforeEach
  void makeFile() throws IOException {
    new SplittableRandom(1).nextBytes(content);
    file = Files.write(folder.resolve("big.bin"), content);
    inbox = folder.resolve("inbox");
    link = new LossyLink(0, new SplittableRandom(1));
  }

  @AfterEach
  void closeLink() throws IOException {
    link.close();
  }

  @Test
  void aLargeInputIsOneMessageOnStandardOutput() throws Exception {
    Run sub = dunlin("sub", "t", "--count", "1").ready();
    redirected(new ByteArrayInputStream(content), null, "pub", "t", "--file=-", "--wait-for=1")
        .exits(0);
    assertThat(sub.exits(0).bytes()).isEqualTo(content);
    assertThat(sub.err()).doesNotContain("\r");
  }

  @Test
  void aKilledPublisherResumesAndTheSubscriberGetsOneFile() throws Exception {
    Run sub = dunlin("sub", "t", "--count=1", "--save", inbox.toString(), far()).ready();
    cutMidway();
    assertThat(inbox.resolve("big.bin")).doesNotExist();

    Run again = dunlin("pub", "t", "--file=" + file, "--wait-for=1", "--name=p", "--stats", near());

    assertThat(sub.exits(0).out()).isEqualTo(inbox.toRealPath().resolve("big.bin") + "\n");
    assertResumed(again);
  }

  @Test
  void aCutTransferFailsAndIsResumedByLaterRuns() throws Exception {
    Run sub = dunlin("sub", "t", "--save", inbox.toString(), far()).ready();
    cutMidway();
    assertThat(sub.stop().exits(1).says("'big.bin' was cut short").out()).isEmpty();

    Run later = dunlin("sub", "t", "--count=1", "--save", inbox.toString(), far()).ready();
    Run again = dunlin("pub", "t", "--file=" + file, "--wait-for=1", "--stats", near());

    later.exits(0);
    assertResumed(again);
  }

  @Test
  void aTerminalGetsABar() {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Streams streams =
        new Streams(InputStream.nullInputStream(), err, new PrintStream(err), environment());
    try (ProgressDisplay display = new ProgressDisplay(streams, true)) {
      display.accept(new FileProgress("a\033b", 1 << 20, 8 << 20));
      display.accept(new FileProgress("a\033b", 8 << 20, 8 << 20));
    }
    assertThat(err.toString(UTF_8)).contains("a?b", "100%", "8/8 MiB").endsWith("\n");
  }

  private String near() {
    return "--peer=" + link.nearAddress();
  }

  private String far() {
    return "--peer=" + link.farAddress();
  }

  /** Starts a slow publisher, and kills it once a good part has arrived. */
  private void cutMidway() throws IOException, InterruptedException {
    Process pub =
        spawn("pub", "t", "--file=" + file, "--wait-for=1", "--name=p", "--rate=40Mbit", near());
    Run.until(
        () ->
            Arrays.stream(inbox.toFile().listFiles()).mapToLong(File::length).sum() > MIDWAY_BYTES);
    pub.destroyForcibly().waitFor();
  }

  private void assertResumed(Run pub) throws Exception {
    Matcher sent = Pattern.compile("stream_bytes_sent (\\d+)").matcher(pub.exits(0).err());
    assertThat(sent.find()).isTrue();
    assertThat(Long.parseLong(sent.group(1))).isLessThan(content.length - MIDWAY_BYTES + 100_000);
    assertThat(inbox.resolve("big.bin")).hasSameBinaryContentAs(file);
    assertThat(inbox.toFile().list()).containsExactly("big.bin");
  }
}
