package io.dunlin.core.coding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.dunlin.core.Seeds;
import io.dunlin.core.wire.MalformedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class BlockCodeTest {
  private final BlockDecoder decoder = new BlockDecoder();
  private final List<byte[]> recovered = new ArrayList<>();

  @Test
  void rowsFollowTheDocumentedFormula() {
    Seeds.forEach(
        300,
        random -> {
          List<byte[]> sources = sources(random, 1 + random.nextInt(64), 300);
          int count = 1 + random.nextInt(sources.size());
          int row = random.nextInt(random.nextBoolean() ? 2 : BlockCode.MAX_ROWS);
          assertArrayEquals(
              PlainCode.repair(sources, count, row), BlockCode.repair(sources, count, row));
        });
  }

  @Test
  void anyKOfTheSourcesAndRowsRecoverTheBlock() {
    Seeds.forEach(
        150,
        random -> {
          int count = random.nextInt(4) == 0 ? 64 : 1 + random.nextInt(64);
          List<byte[]> sources = sources(random, count, count < 6 ? 65_000 : 100);
          int rows = random.nextBoolean() ? 4 : BlockCode.MAX_ROWS;
          List<Integer> pieces = new ArrayList<>(IntStream.range(-rows, count).boxed().toList());
          Collections.shuffle(pieces, random);
          BlockDecoder block = new BlockDecoder();
          for (int piece : pieces.subList(0, count)) {
            if (piece >= 0) {
              block.addSource(piece, sources.get(piece), source -> {});
            } else {
              block.addRepair(
                  ~piece, count, BlockCode.repair(sources, count, ~piece), source -> {});
            }
          }
          for (int i = 0; i < count; i++) {
            assertArrayEquals(sources.get(i), block.source(i));
          }
        });
  }

  @Test
  void givesEachSourceOnceAsSoonAsItIsDetermined() {
    Seeds.forEach(500, BlockCodeTest::feedMixedPrefixes);
  }

  @Test
  void theConsumerMayAddWhatItWasGiven() {
    List<byte[]> sources = List.of(new byte[] {0}, new byte[] {1, 7}, new byte[] {2});
    for (int row = 0; row < 3; row++) {
      decoder.addRepair(
          row,
          3,
          BlockCode.repair(sources, 3, row),
          source -> {
            recovered.add(source);
            decoder.addSource(source[0], source, recovered::add);
          });
    }
    assertThat(recovered).containsExactlyElementsOf(sources);
  }

  @Test
  void refusesWhatIsOutOfRange() {
    assertMalformed(() -> decoder.addSource(-1, new byte[1], recovered::add));
    assertMalformed(() -> decoder.addSource(64, new byte[1], recovered::add));
    assertMalformed(() -> decoder.addSource(0, new byte[65_536], recovered::add));
    assertMalformed(() -> decoder.addRepair(-1, 1, new byte[2], recovered::add));
    assertMalformed(() -> decoder.addRepair(192, 1, new byte[2], recovered::add));
    assertMalformed(() -> decoder.addRepair(0, 0, new byte[2], recovered::add));
    assertMalformed(() -> decoder.addRepair(0, 65, new byte[2], recovered::add));
    assertMalformed(() -> decoder.addRepair(0, 1, new byte[1], recovered::add));
    assertMalformed(() -> BlockCode.repair(List.of(new byte[1]), 2, 0));
    assertMalformed(() -> BlockCode.repair(List.of(new byte[65_536]), 1, 0));
    assertThat(decoder.rank()).isZero();
  }

  @Test
  void refusesImpossibleLengthsAndCarriesOn() {
    assertMalformed(() -> decoder.addRepair(0, 1, new byte[] {0, 2, 9}, recovered::add));
    assertMalformed(() -> decoder.addRepair(0, 1, new byte[] {0, 1, 9, 9}, recovered::add));
    decoder.addRepair(0, 1, new byte[] {0, 1, 9}, recovered::add);
    assertMalformed(() -> decoder.addRepair(0, 2, new byte[] {0, 0}, recovered::add));
    assertThat(recovered).containsExactly(new byte[] {9});
    assertThat(decoder.rank()).isEqualTo(1);
  }

  @Test
  void garbageRaisesNothingButMalformed() {
    Seeds.forEach(
        1000,
        random -> {
          BlockDecoder block = new BlockDecoder();
          for (int step = 0; step < 20; step++) {
            byte[] bytes = Seeds.bytes(random, random.nextInt(12));
            try {
              if (random.nextInt(3) == 0) {
                block.addSource(random.nextInt(6), bytes, source -> {});
              } else {
                block.addRepair(random.nextInt(4), 1 + random.nextInt(6), bytes, source -> {});
              }
            } catch (MalformedException expected) {
              assertThat(block.rank()).isBetween(block.known(), 6);
            }
          }
        });
  }

  private static void feedMixedPrefixes(Random random) {
    int size = 1 + random.nextInt(12);
    List<byte[]> sources = sources(random, size, 40);
    BlockDecoder block = new BlockDecoder();
    PlainCode.Span span = new PlainCode.Span();
    boolean[] held = new boolean[size];
    for (int step = 0; step < 2 * size; step++) {
      List<byte[]> given = new ArrayList<>();
      int index = random.nextInt(size);
      if (random.nextInt(3) == 0) {
        block.addSource(index, sources.get(index), given::add);
        span.add(PlainCode.unit(index));
        held[index] = true;
      } else {
        int row = random.nextInt(4);
        block.addRepair(row, index + 1, BlockCode.repair(sources, index + 1, row), given::add);
        span.add(PlainCode.coefficients(row, index + 1));
      }
      List<byte[]> due = new ArrayList<>();
      int known = 0;
      for (int i = 0; i < size; i++) {
        if (!held[i] && span.contains(PlainCode.unit(i))) {
          held[i] = true;
          due.add(sources.get(i));
        }
        known += held[i] ? 1 : 0;
        assertEquals(held[i], block.has(i));
        assertArrayEquals(held[i] ? sources.get(i) : null, block.source(i));
      }
      assertArrayEquals(due.toArray(), given.toArray());
      assertEquals(known, block.known());
      assertEquals(span.rank(), block.rank());
    }
  }

  private static List<byte[]> sources(Random random, int count, int longest) {
    return Stream.generate(() -> Seeds.bytes(random, random.nextInt(longest + 1)))
        .limit(count)
        .toList();
  }

  private static void assertMalformed(ThrowingCallable call) {
    assertThatThrownBy(call).isInstanceOf(MalformedException.class);
  }
}
