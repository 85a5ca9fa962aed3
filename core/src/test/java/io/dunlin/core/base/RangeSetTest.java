package io.dunlin.core.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.dunlin.core.Seeds;
import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RangeSetTest {
  private static final int SPAN = 120;

  @Test
  void behavesLikeABitSetAtBothEndsOfTheLongs() {
    Seeds.forEach(
        200,
        random -> {
          long base = random.nextBoolean() ? 0 : Long.MAX_VALUE - SPAN;
          RangeSet set = new RangeSet();
          BitSet model = new BitSet();
          for (int step = 0; step < 60; step++) {
            change(random, base, set, model);
            assertSame(base, set, model);
          }
        });
  }

  @Test
  void copiesAreEqualAndIndependent() {
    RangeSet set = new RangeSet();
    set.add(1, 3);
    set.add(5, 9);
    RangeSet copy = set.copy();
    assertThat(copy).isEqualTo(set).hasSameHashCodeAs(set).hasToString("{[1,3), [5,9)}");
    copy.add(9, 10);
    assertThat(copy).isNotEqualTo(set);
    copy.clear();
    assertThat(copy).isEqualTo(new RangeSet());
    assertThat(set.size()).isEqualTo(6);
  }

  @Test
  void refusesNegativeMembers() {
    assertThatIllegalArgumentException().isThrownBy(() -> new RangeSet().add(-1, 4));
  }

  private static void change(Random random, long base, RangeSet set, BitSet model) {
    boolean withItself = random.nextInt(15) == 0;
    RangeSet other = withItself ? set : new RangeSet();
    BitSet otherModel = withItself ? (BitSet) model.clone() : new BitSet();
    for (int i = withItself ? 0 : random.nextInt(30); i > 0; i--) {
      int start = random.nextInt(SPAN);
      int end = Math.min(SPAN, start + random.nextInt(6));
      other.add(base + start, base + end);
      otherModel.set(start, end);
    }
    BitSet common = (BitSet) model.clone();
    common.and(otherModel);
    assertEquals(common.isEmpty() ? -1 : base + common.nextSetBit(0), set.firstCommon(other));

    int from = random.nextInt(SPAN + 1);
    int to = random.nextInt(SPAN + 1);
    switch (random.nextInt(5)) {
      case 0 -> {
        set.add(base + from, base + to);
        model.set(from, Math.max(from, to));
      }
      case 1 -> {
        set.remove(base + from, base + to);
        model.clear(from, Math.max(from, to));
      }
      case 2 -> {
        set.addAll(other);
        model.or(otherModel);
      }
      case 3 -> {
        set.removeAll(other);
        model.andNot(otherModel);
      }
      default -> {
        set.retainAll(other);
        model.and(otherModel);
      }
    }
  }

  private static void assertSame(long base, RangeSet set, BitSet model) {
    int ranges = 0;
    for (int at = model.nextSetBit(0); at >= 0; at = model.nextSetBit(model.nextClearBit(at))) {
      assertEquals(base + at, set.start(ranges));
      assertEquals(base + model.nextClearBit(at), set.end(ranges++));
    }
    assertEquals(ranges, set.rangeCount());
    assertEquals(model.isEmpty(), set.isEmpty());
    assertEquals(model.cardinality(), set.size());
    for (int at = 0; at <= SPAN; at++) {
      int next = model.nextSetBit(at);
      int to = Math.min(SPAN, at + at % 5);
      assertEquals(model.get(at), set.contains(base + at));
      assertEquals(base + model.nextClearBit(at), set.runEnd(base + at));
      assertEquals(next < 0 ? -1 : base + next, set.next(base + at));
      assertEquals(
          model.get(at, to).cardinality() == to - at, set.containsAll(base + at, base + to));
    }
  }
}
