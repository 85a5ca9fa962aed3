package io.dunlin.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dunlin.core.MemoryDisk;
import io.dunlin.core.store.Disk;
import io.dunlin.core.store.LogJournal;
import io.dunlin.core.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The numbers in a store's file names have no checksum. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StoreNamesTest {
  private final Disk disk = new MemoryDisk();
  private final List<String> warnings = new ArrayList<>();

  @Test
  void aVastGapBetweenFilesIsSteppedOver() {
    create("log-%016x-%016x.v1".formatted(1, 0));
    create("log-%016x-%016x.v1".formatted(1, 1L << 50));
    assertThat(new LogJournal(disk, 0, warnings::add).wasDamaged()).isTrue();
    assertThat(warnings).isNotEmpty();
  }

  @Test
  void anImpossiblePositionIsRefused() {
    String name = "log-%016x-%016x.v1".formatted(1, -1L);
    create(name);
    assertThatThrownBy(() -> new LogJournal(disk, 0, warnings::add))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining(name);
  }

  private void create(String name) {
    disk.start(List.of(new Disk.Create(name, 4_096)));
    disk.write(name, 0, new byte[] {1}, 0, 1);
  }
}
