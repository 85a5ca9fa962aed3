package io.dunlin.core;

import io.dunlin.core.store.Boot;
import io.dunlin.core.store.Disk;
import io.dunlin.core.store.Storage;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** A disk that does everything at once and never fails. The simulator has one that misbehaves. */
public final class MemoryDisk implements Disk {
  private final SortedMap<String, byte[]> files = new TreeMap<>();
  private long syncs;

  private record Done(boolean isDone, String failure) implements Job {
    @Override
    public void await() {}
  }

  /** Storage on this disk, where any warning fails the test. */
  public Storage storage() {
    return new Storage(
        this,
        new Boot(1, 0),
        0,
        warning -> {
          throw new AssertionError(warning);
        });
  }

  @Override
  public String location() {
    return "in memory";
  }

  @Override
  public SortedMap<String, Long> list() {
    SortedMap<String, Long> lengths = new TreeMap<>();
    files.forEach((name, bytes) -> lengths.put(name, (long) bytes.length));
    return lengths;
  }

  @Override
  public long freeBytes() {
    return Long.MAX_VALUE;
  }

  @Override
  public void read(String file, long offset, byte[] into, int at, int length) {
    System.arraycopy(files.get(file), (int) offset, into, at, length);
  }

  @Override
  public void write(String file, long offset, byte[] bytes, int at, int length) {
    System.arraycopy(bytes, at, files.get(file), (int) offset, length);
  }

  @Override
  public long sync() {
    return ++syncs;
  }

  @Override
  public long synced() {
    return syncs;
  }

  @Override
  public void awaitSynced() {}

  @Override
  public String failure() {
    return null;
  }

  @Override
  public void resume() {}

  @Override
  public Job start(List<Step> steps) {
    for (Step step : steps) {
      if (step instanceof Create create) {
        files.put(create.file(), new byte[(int) create.length()]);
      } else if (step instanceof Erase erase) {
        Arrays.fill(files.get(erase.file()), (byte) 0);
      } else if (step instanceof Copy copy) {
        int from = (int) copy.offset();
        byte[] source = files.get(copy.from());
        files.put(copy.to(), Arrays.copyOfRange(source, from, from + (int) copy.length()));
      } else if (step instanceof Rename rename) {
        files.put(rename.to(), files.remove(rename.from()));
      } else if (step instanceof Delete delete) {
        files.remove(delete.file());
      }
    }
    return new Done(true, null);
  }
}
