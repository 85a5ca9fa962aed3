package io.dunlin.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.store.Index.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class IndexTest {
  static LongStream seeds() {
    return LongStream.rangeClosed(1, 12);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void agreesWithASortedMap(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Index index = new Index();
    NavigableMap<Long, Entry> model = new TreeMap<>();
    long stride = seed % 3 == 0 ? 1L << 30 : 1;
    for (int phase = 0; phase < 6; phase++) {
      double removing = random.nextDouble() * (phase % 2 == 0 ? 0.2 : 1.5);
      long rising = 0;
      for (int step = 0; step < 4000; step++) {
        long id = stride * (phase % 3 == 0 ? ++rising : random.nextInt(1, 3000));
        if (random.nextDouble() < removing) {
          assertThat(index.remove(id)).isEqualTo(model.remove(id) != null);
        } else {
          int length = random.nextInt(Header.MAX_LENGTH + 1);
          Entry entry = new Entry(id, random.nextInt(3), random.nextLong(Index.LOST), length);
          index.put(id, entry.kind(), entry.position(), length);
          model.put(id, entry);
        }
        long probe = stride * random.nextInt(4000);
        assertThat(index.get(probe)).isEqualTo(model.get(probe));
      }
      compare(index, List.copyOf(model.values()));
    }
  }

  private static void compare(Index index, List<Entry> expected) {
    long middle = Index.LOST / 50;
    assertThat(index.count()).isEqualTo(expected.size());
    assertThat(index.bytes()).isEqualTo(expected.stream().mapToLong(Entry::frameBytes).sum());
    assertThat(index.oldestPosition())
        .isEqualTo(expected.stream().mapToLong(Entry::position).min().orElse(Index.LOST));
    assertThat(index.longestLength())
        .isEqualTo(expected.stream().mapToInt(Entry::length).max().orElse(0));
    assertThat(walk(id -> index.nextOfKind(1, id)))
        .isEqualTo(expected.stream().filter(entry -> entry.kind() == 1).toList());
    assertThat(walk(id -> index.nextBefore(middle, id)))
        .isEqualTo(expected.stream().filter(entry -> entry.position() < middle).toList());
  }

  private static List<Entry> walk(LongFunction<Entry> next) {
    List<Entry> found = new ArrayList<>();
    for (Entry entry = next.apply(0); entry != null; entry = next.apply(entry.id())) {
      found.add(entry);
    }
    return found;
  }
}
