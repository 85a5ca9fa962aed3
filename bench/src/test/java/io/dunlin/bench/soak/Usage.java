package io.dunlin.bench.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** What a process holds just after a full collection. */
record Usage(long heapKb, long residentKb, long threads, long descriptors) {
  static final String WORD = "usage";

  /** A heap swings by megabytes as its node comes to relay more streams, and then fewer. */
  private static final long HEAP_SLACK_KB = 4_096;

  /** Those swings cancel out over many nodes. The store's read cache fills to 1 MB. */
  private static final long MEAN_HEAP_SLACK_KB = 1_024;

  /** The compiler goes on adding code, and the heap's pages are touched one by one. */
  private static final long RESIDENT_SLACK_KB = 16_384;

  /** A store opens and closes files as its log moves on. */
  private static final long DESCRIPTOR_SLACK = 2;

  static Usage ofThisProcess() throws IOException {
    System.gc();
    long heapBytes = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    String resident =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith("VmRSS:"))
            .findFirst()
            .orElseThrow();
    return new Usage(
        heapBytes / 1024,
        Long.parseLong(resident.replaceAll("\\D", "")),
        count("/proc/self/task"),
        count("/proc/self/fd"));
  }

  static Usage parse(String line) {
    long[] numbers =
        Arrays.stream(line.split(" ", -1)).skip(1).mapToLong(Long::parseLong).toArray();
    return new Usage(numbers[0], numbers[1], numbers[2], numbers[3]);
  }

  String toLine() {
    return WORD + " " + heapKb + " " + residentKb + " " + threads + " " + descriptors;
  }

  /** The medians of a life's second quarter: the first is spent loading classes. */
  static Usage early(List<Usage> life) {
    return median(life.subList(life.size() / 4, life.size() / 2));
  }

  /** The medians of its last quarter. */
  static Usage late(List<Usage> life) {
    return median(life.subList(life.size() * 3 / 4, life.size()));
  }

  /** Names whatever has grown. */
  static List<String> growth(List<Usage> life) {
    Usage early = early(life);
    Usage late = late(life);
    List<String> grown = new ArrayList<>();
    if (late.heapKb > early.heapKb + HEAP_SLACK_KB) {
      grown.add("heap");
    }
    if (late.residentKb > early.residentKb + RESIDENT_SLACK_KB) {
      grown.add("resident memory");
    }
    if (late.threads > early.threads) {
      grown.add("threads");
    }
    if (late.descriptors > early.descriptors + DESCRIPTOR_SLACK) {
      grown.add("descriptors");
    }
    return grown;
  }

  static boolean meanHeapHasGrown(List<List<Usage>> lives) {
    long grownKb = lives.stream().mapToLong(life -> late(life).heapKb - early(life).heapKb).sum();
    return grownKb > MEAN_HEAP_SLACK_KB * lives.size();
  }

  private static Usage median(List<Usage> samples) {
    return new Usage(
        median(samples, Usage::heapKb),
        median(samples, Usage::residentKb),
        median(samples, Usage::threads),
        median(samples, Usage::descriptors));
  }

  private static long median(List<Usage> samples, ToLongFunction<Usage> measure) {
    return samples.stream().mapToLong(measure).sorted().toArray()[samples.size() / 2];
  }

  private static long count(String folder) throws IOException {
    try (Stream<Path> entries = Files.list(Path.of(folder))) {
      return entries.count();
    }
  }
}
