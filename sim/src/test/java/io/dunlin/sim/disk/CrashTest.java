package io.dunlin.sim.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dunlin.core.store.Disk;
import io.dunlin.core.store.RecordKind;
import io.dunlin.core.store.StoreException;
import io.dunlin.core.wire.WireWriter;
import io.dunlin.sim.disk.Rig.Content;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Random work, against a model, through kills, power cuts, full disks and failing syncs. */
class CrashTest {
  @Test
  void aCrashLosesOnlyTheLatestUnsyncedBatches() {
    Rig.forSeeds(60, rig -> new Story(rig).run());
  }

  @Test
  void aDiskThatOnlyPretendsToSyncIsCaught() {
    Rig rig = new Rig(1);
    rig.wrapper = CrashTest::pretendingToSync;
    Story story = new Story(rig);
    assertThatThrownBy(
            () -> {
              for (int round = 0; round < 10; round++) {
                story.run();
              }
            })
        .isInstanceOf(AssertionError.class);
  }

  @Test
  void theModelRefusesHalfABatchALostSyncAndAReusedId() {
    Content content = Content.of(RecordKind.MESSAGE, new byte[1]);
    assertThatThrownBy(() -> twoRecords(content, false).onOpened(Map.of(1L, content)))
        .hasMessageContaining("never had");
    assertThatThrownBy(() -> twoRecords(content, true).onOpened(Map.of()))
        .hasMessageContaining("never had");
    Model model = twoRecords(content, true);
    model.onOpened(Map.of(1L, content, 2L, content));
    assertThatThrownBy(() -> model.put(2, content)).hasMessageContaining("given after");
  }

  private static Model twoRecords(Content content, boolean synced) {
    Model model = new Model();
    long batch = model.begin();
    model.put(1, content);
    model.put(2, content);
    model.onSynced(synced ? batch : 0);
    return model;
  }

  private static Disk pretendingToSync(Disk real) {
    long[] syncs = {0};
    return (Disk)
        Proxy.newProxyInstance(
            Disk.class.getClassLoader(),
            new Class<?>[] {Disk.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "sync" -> ++syncs[0];
                  case "synced" -> syncs[0];
                  default -> method.invoke(real, arguments);
                });
  }

  private static final class Story {
    private final Rig rig;
    private final SplittableRandom random;
    private final Model model = new Model();
    private int largest;
    private double freeing;
    private long callbacks;
    private long called;

    Story(Rig rig) {
      this.rig = rig;
      random = rig.random;
    }

    void run() {
      for (int life = 0; life < 12; life++) {
        try {
          live();
        } catch (SimDisk.Death expected) {
          // It ends as any other life does.
        }
        if (random.nextBoolean()) {
          rig.kill();
        } else {
          rig.cutPower();
        }
      }
      rig.disk.failureRate(0).capacity(Long.MAX_VALUE);
      open();
      for (long id : List.copyOf(model.live().keySet())) {
        model.begin();
        model.change(id, null);
        rig.journal.free(id);
      }
      rig.runFor(Duration.ofSeconds(15));
      assertThat(rig.disk.usedBytes()).as("a drained store").isLessThanOrEqualTo(512 << 10);
      assertThat(rig.journal.isSettled()).isTrue();
      rig.leave();
    }

    private void live() {
      largest = 1 << random.nextInt(4, 18);
      freeing = random.nextDouble(0.1, 0.7);
      rig.disk.failureRate(random.nextInt(4) == 0 ? random.nextDouble(0.2) : 0);
      rig.disk.capacity(random.nextInt(3) == 0 ? random.nextLong(3 << 20) : Long.MAX_VALUE);
      if (random.nextBoolean()) {
        rig.disk.dieAfter(random.nextInt(1 << random.nextInt(1, 10)));
      }
      try {
        open();
      } catch (StoreException e) {
        assertThat(e).hasMessageContaining("Input/output error");
        return;
      }
      for (int steps = random.nextInt(1 << random.nextInt(1, 10)); steps > 0; steps--) {
        step();
      }
      if (random.nextInt(5) == 0) {
        rig.journal.leave();
        rig.runFor(Duration.ofMillis(random.nextInt(40)));
      }
    }

    private void open() {
      rig.open();
      assertThat(rig.warnings).noneMatch(warning -> warning.contains("damaged"));
      assertThat(rig.journal.wasDamaged()).isFalse();
      model.onOpened(rig.contents());
      called = callbacks;
    }

    private void step() {
      long batch = model.begin();
      int choice = random.nextInt(100);
      if (choice < 55) {
        change();
      } else if (choice < 70) {
        rig.journal.atomically(() -> changeSeveral(batch));
      } else if (choice < 80) {
        awaitSync(batch);
      } else if (choice < 87) {
        checkOne();
      } else {
        rig.runFor(Duration.ofNanos(random.nextLong(1L << random.nextInt(18, 34))));
      }
    }

    private void changeSeveral(long batch) {
      for (int left = random.nextInt(12); left > 0; left--) {
        switch (random.nextInt(10)) {
          case 0 -> rig.journal.atomically(this::change);
          case 1 -> awaitSync(batch);
          default -> change();
        }
      }
    }

    private void awaitSync(long batch) {
      long turn = ++callbacks;
      // A batch that has changed nothing so far is not waited for.
      long covered = model.isEmpty() ? batch - 1 : batch;
      rig.journal.whenSynced(
          now -> {
            assertThat(++called).as("the order of actions").isEqualTo(turn);
            model.onSynced(covered);
          });
    }

    private void change() {
      Long victim = pick();
      RecordKind kind = random.nextBoolean() ? RecordKind.MESSAGE : RecordKind.MARK;
      if (victim != null && random.nextDouble() < freeing) {
        model.change(victim, null);
        rig.journal.free(victim);
      } else if (victim != null && random.nextInt(5) == 0) {
        byte[] bytes = rig.bytes(random.nextInt(60));
        model.change(victim, Content.of(kind, bytes));
        rig.journal.replace(victim, kind, new WireWriter().raw(bytes));
      } else {
        byte[] bytes = rig.bytes(random.nextInt(largest));
        if (rig.journal.reserve(bytes.length)) {
          model.put(rig.put(kind, bytes), Content.of(kind, bytes));
        }
      }
    }

    private void checkOne() {
      Long id = pick();
      if (id != null) {
        Content expected = model.live().get(id);
        assertThat(rig.journal.size(id)).isEqualTo(expected.length());
        assertThat(Content.of(expected.kind(), rig.journal.read(id))).isEqualTo(expected);
      }
    }

    private Long pick() {
      return model.live().isEmpty()
          ? null
          : model.live().ceilingKey(random.nextLong(model.live().lastKey() + 1));
    }
  }
}
