package io.dunlin.bench.systems;

import io.dunlin.bench.cases.Case;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/**
 * One process's place in a trial.
 *
 * @param index 0 for the publisher, which starts first, and from 1 for the subscribers
 * @param folder scratch space that all the trial's processes share
 * @param memoryFolder likewise, in shared memory
 */
public record Seat(
    Case benchCase,
    int index,
    String interfaceName,
    String address,
    String publisherAddress,
    String firstSubscriberAddress,
    Path folder,
    Path memoryFolder,
    Map<String, String> settings) {

  public boolean isPublisher() {
    return index == 0;
  }

  public String name() {
    return name(index);
  }

  public static String name(int index) {
    return index == 0 ? "pub" : "sub" + index;
  }

  /** The settings whose keys have this prefix, without it. */
  Map<String, String> settingsUnder(String prefix) {
    Map<String, String> found = new TreeMap<>();
    settings.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            found.put(key.substring(prefix.length()), value);
          }
        });
    return found;
  }
}
