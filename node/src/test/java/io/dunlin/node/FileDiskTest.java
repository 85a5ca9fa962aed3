package io.dunlin.node;

import static io.dunlin.core.store.RecordKind.MESSAGE;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.dunlin.core.store.Boot;
import io.dunlin.core.store.LogJournal;
import io.dunlin.core.wire.WireWriter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The journal on real files and threads. */
class FileDiskTest extends TestMesh {
  @TempDir Path folder;
  private final List<String> warnings = new CopyOnWriteArrayList<>();

  /** A journal under a lock, as a node holds it. */
  private final class Opened implements AutoCloseable {
    final FileDisk disk = new FileDisk(folder, this::poll);
    final LogJournal journal;

    Opened() {
      synchronized (this) {
        journal = new LogJournal(disk, 7, warnings::add);
      }
    }

    synchronized void poll() {
      journal.runSynced(System.nanoTime());
      journal.flush(System.nanoTime());
    }

    CompletableFuture<Long> send(int value, int length) {
      CompletableFuture<Long> synced = new CompletableFuture<>();
      disk.volunteer();
      synchronized (this) {
        assertThat(journal.reserve(length)).isTrue();
        long id = journal.put(MESSAGE, new WireWriter().i32(value), new byte[length], 0, length);
        journal.whenSynced(now -> synced.complete(id));
        poll();
      }
      if (disk.helpFlush()) {
        poll();
      }
      return synced.orTimeout(60, SECONDS);
    }

    synchronized Map<Long, Integer> contents() {
      Map<Long, Integer> values = new TreeMap<>();
      journal.replay(MESSAGE, (id, record) -> values.put(id, record.i32()));
      return values;
    }

    void leave() {
      synchronized (this) {
        journal.leave();
      }
      await().pollInterval(Duration.ofMillis(2)).atMost(60, SECONDS).until(this::isSettled);
    }

    private synchronized boolean isSettled() {
      poll();
      return journal.isSettled();
    }

    @Override
    public void close() {
      disk.close();
    }
  }

  @Test
  void whatInterruptedThreadsSentIsThereAfterAnAbruptEnd() throws Exception {
    Map<Long, Integer> sent = new ConcurrentHashMap<>();
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try (Opened store = new Opened()) {
      List<Callable<Boolean>> sends = new ArrayList<>();
      for (int i = 0; i < 400; i++) {
        int value = i;
        sends.add(
            () -> {
              Thread.currentThread().interrupt();
              sent.put(store.send(value, value % 100 == 0 ? 300_000 : 1000).join(), value);
              return Thread.interrupted();
            });
      }
      for (Future<Boolean> stillInterrupted : threads.invokeAll(sends)) {
        assertThat(stillInterrupted.get()).isTrue();
      }
    } finally {
      threads.shutdown();
    }
    Thread.currentThread().interrupt();
    try (Opened store = new Opened()) {
      assertThat(store.contents()).hasSize(400).isEqualTo(sent);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(warnings).isEmpty();
  }

  @Test
  void aDrainedStoreGivesItsSpaceBack() {
    try (Opened store = new Opened()) {
      long kept = store.send(1, 10).join();
      long large = store.send(2, 3 << 20).join();
      synchronized (store) {
        store.journal.free(large);
      }
      store.leave();
      assertThat(store.disk.list().values().stream().mapToLong(Long::longValue).sum())
          .isLessThanOrEqualTo(512 << 10);
      assertThat(store.contents()).containsOnlyKeys(kept);
    }
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void damageIsCopiedAsideAndEveryFileIsPrivate() throws IOException {
    String log;
    try (Opened store = new Opened()) {
      for (int value = 1; value <= 3; value++) {
        store.send(value, 72).join();
      }
      store.leave();
      log = store.disk.list().firstKey();
    }
    try (RandomAccessFile file = new RandomAccessFile(folder.resolve(log).toFile(), "rw")) {
      file.seek(150);
      file.write(1);
    }
    try (Opened store = new Opened()) {
      assertThat(store.contents()).containsOnlyKeys(1L, 3L);
      assertThat(warnings).singleElement().asString().contains(log, "at offset 100");
      assertThat(folder.resolve(store.disk.list().firstKey()))
          .hasBinaryContent(Arrays.copyOfRange(Files.readAllBytes(folder.resolve(log)), 100, 200));
      for (String name : store.disk.list().keySet()) {
        assertThat(Files.getPosixFilePermissions(folder.resolve(name)))
            .isEqualTo(PosixFilePermissions.fromString("rw-------"));
      }
    }
  }

  @Test
  void aFailedWriteIsNeverTakenForASync() throws IOException {
    try (FileDisk disk = new FileDisk(folder, () -> {})) {
      disk.write("absent", 0, new byte[] {1}, 0, 1);
      disk.sync();
      disk.awaitSynced();
      assertThat(disk.failure()).contains("no such file");
      Files.write(folder.resolve("absent"), new byte[1]);
      disk.sync();
      disk.awaitSynced();
      assertThat(disk.synced()).isZero();

      disk.resume();
      disk.write("absent", 0, new byte[] {2}, 0, 1);
      long number = disk.sync();
      await().until(() -> disk.synced() == number);
      assertThat(folder.resolve("absent")).hasBinaryContent(new byte[] {2});
    }
  }

  @Test
  void aNodeRefusesALogOfAnotherVersion() throws IOException {
    Path store = Files.createDirectories(home.resolve("dunlin/stores/" + MESH + "/rover"));
    Files.writeString(store.resolve("log-0.v9"), "of the future");
    assertThatThrownBy(() -> start(options().name("rover")))
        .isInstanceOf(DunlinException.class)
        .hasMessageContaining("version 9");
    assertThat(store.resolve("log-0.v9")).hasContent("of the future");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aBootKeepsItsIdWhileItsUptimeRuns() {
    Boot earlier = Boots.current(0);
    await().until(() -> Boots.current(0).uptimeNanos() > earlier.uptimeNanos());
    assertThat(Boots.current(0).id()).isEqualTo(earlier.id());
  }
}
