package io.dunlin.sim.disk;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Names of files. Until a sync, a power cut may undo any change to them, in any combination. */
final class SimFolder {
  private final SortedMap<String, SimFile> files = new TreeMap<>();
  private final SortedMap<String, SimFile> synced = new TreeMap<>();
  private final List<Consumer<Map<String, SimFile>>> unsynced = new ArrayList<>();

  SortedMap<String, SimFile> files() {
    return files;
  }

  SimFile file(String name) {
    SimFile file = files.get(name);
    if (file == null) {
      throw new IllegalArgumentException("no file is named " + name);
    }
    return file;
  }

  long usedBytes() {
    return files.values().stream().mapToLong(SimFile::length).sum();
  }

  /** Gives a file a name, in place of any that it had. */
  void link(String name, SimFile file) {
    change(
        names -> {
          names.values().remove(file);
          names.put(name, file);
        });
  }

  void delete(String name) {
    SimFile file = files.get(name);
    change(names -> names.values().remove(file));
  }

  void sync() {
    unsynced.forEach(change -> change.accept(synced));
    unsynced.clear();
  }

  void cutPower(SplittableRandom random) {
    unsynced.removeIf(change -> random.nextBoolean());
    sync();
    files.clear();
    files.putAll(synced);
    files.values().forEach(file -> file.cutPower(random));
  }

  private void change(Consumer<Map<String, SimFile>> change) {
    change.accept(files);
    unsynced.add(change);
  }
}
