package io.dunlin.bench.mesh;

import static io.dunlin.bench.mesh.Launcher.LIMIT;
import static io.dunlin.bench.mesh.Launcher.ready;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.bench.testbed.Host;
import io.dunlin.bench.testbed.Medium;
import io.dunlin.bench.testbed.NeedsNamespaces;
import io.dunlin.bench.testbed.Program;
import io.dunlin.bench.testbed.Testbed;
import io.dunlin.bench.testbed.Wiring;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Files larger than any heap, over two hops that each lose 10% of the packets in each direction.
 * {@code -Dmegabytes=1024} makes the first a gigabyte.
 */
@NeedsNamespaces
class LargeFileTest {
  private static final int MEGABYTES = Integer.getInteger("megabytes", 100);
  private static final double LOSS = 0.1;

  private Path folder;
  private Host sender;
  private Host relay;
  private Host receiver;
  private Medium near;
  private Medium far;
  private Launcher launcher;
  private Program relaying;

  @BeforeEach
  void startMesh(Testbed testbed) {
    folder = testbed.folder();
    sender = testbed.host("sender");
    relay = testbed.host("relay");
    receiver = testbed.host("receiver");
    near = testbed.link(Wiring.IPV4, sender, relay);
    far = testbed.link(Wiring.IPV4, relay, receiver);
    near.loss(LOSS);
    far.loss(LOSS);
    launcher = new Launcher(testbed, sender).withJavaOptions("-Xmx64m");
    relaying = ready(launcher.start(relay, "node" + on(near) + on(far)));
  }

  @Test
  void aHugeMessageCrossesLossyLinksWhileSmallOnesKeepMoving() throws Exception {
    Path file = randomFile(MEGABYTES);
    Duration limit = LIMIT.plusSeconds(MEGABYTES);
    Program sub = ready(launcher.start(receiver, "sub t --count 2 --save " + inbox() + on(far)));
    Program chat = launcher.start(sender, "chat", "pub t --wait-for 1" + on(near), List.of());
    chat.err().await("found 1 subscriber", LIMIT);
    long start = System.nanoTime();
    Program pub = launcher.start(sender, "pub t --wait-for 1 --file " + file + on(near));

    awaitArrival(8);
    chat.writeLine("small");
    chat.closeInput();

    assertThat(sub.awaitExit(limit)).isZero();
    assertThat(pub.awaitExit(limit)).isZero();
    double seconds = (System.nanoTime() - start) / 1e9;
    assertThat(sub.out().all()).containsExactly("small", inbox().resolve("big.bin").toString());
    assertThat(Files.mismatch(file, inbox().resolve("big.bin"))).isEqualTo(-1);
    double sent = sender.sentBytes() / (double) Files.size(file);
    System.out.printf("%d MiB in %.1f s, sending %.2f times its size%n", MEGABYTES, seconds, sent);
    assertThat(sent).as("bytes sent for each byte of the file").isLessThan(1.5);
    assertThat(sender.kernelCounter("IpFragCreates") + relay.kernelCounter("IpFragCreates"))
        .isZero();
    assertThat(relaying.isAlive()).isTrue();
  }

  @Test
  void aTransferResumesAfterALongOutageAndAfterItsSubscriberIsKilled() throws Exception {
    Path file = randomFile(40);
    String subscribe = "sub t --count 1 --save " + inbox() + on(far);
    Program sub = ready(launcher.start(receiver, subscribe));
    Program pub =
        launcher.start(
            sender, "pub t --wait-for 1 --retention 2s --rate 80Mbit --file " + file + on(near));

    awaitArrival(10);
    near.cut(sender, relay);
    pub.err().await("receiver is silent", LIMIT);
    near.connect(sender, relay);
    awaitArrival(28);
    sub.kill();
    assertThat(inbox().resolve("big.bin")).doesNotExist();
    Program again = launcher.start(receiver, subscribe);

    again.err().await("resuming 'big.bin'", LIMIT);
    assertThat(again.awaitExit(LIMIT)).isZero();
    assertThat(pub.awaitExit(LIMIT)).isZero();
    assertThat(Files.mismatch(file, inbox().resolve("big.bin"))).isEqualTo(-1);
    assertThat(sender.sentBytes()).as("bytes sent").isLessThan(Files.size(file) * 19 / 10);
  }

  private Path inbox() {
    return folder.resolve("inbox");
  }

  private void awaitArrival(long megabytes) throws InterruptedException {
    long deadline = System.nanoTime() + LIMIT.plusSeconds(MEGABYTES).toNanos();
    while (Arrays.stream(inbox().toFile().listFiles()).mapToLong(File::length).sum()
        < megabytes << 20) {
      assertThat(deadline - System.nanoTime()).as("time left for %d MiB", megabytes).isPositive();
      Thread.sleep(10);
    }
  }

  private Path randomFile(int megabytes) throws IOException {
    Path file = folder.resolve("big.bin");
    SplittableRandom random = new SplittableRandom(1);
    byte[] megabyte = new byte[1 << 20];
    try (OutputStream out = Files.newOutputStream(file)) {
      for (int i = 0; i < megabytes; i++) {
        random.nextBytes(megabyte);
        out.write(megabyte);
      }
    }
    return file;
  }

  private static String on(Medium link) {
    return " --interface " + link.interfaceName();
  }
}
