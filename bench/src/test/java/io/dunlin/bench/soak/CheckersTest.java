package io.dunlin.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows that the soak's checks can fail. */
class CheckersTest {
  private static final List<String> SOUND =
      List.of("sending q 1", "sent q 1", "got q 1", "got q 1", "acknowledged q 1", "sending q 2");

  @ParameterizedTest
  @CsvSource({
    "sent q 2, q 2 was lost",
    "got r 1, r 1 was never sent",
    "damaged q 1, q 1 was damaged",
    "acknowledged q 1, q 1 was acknowledged twice",
    "failed q why, a consumer failed: q why"
  })
  void theLedgerFindsEachKindOfFault(String line, String fault) {
    assertThat(new Ledger(Stream.concat(SOUND.stream(), Stream.of(line))).faults())
        .containsExactly(fault);
  }

  @Test
  void steadyGrowthIsFoundButNotAWarmUp() {
    assertThat(Usage.growth(life(20)))
        .containsExactly("heap", "resident memory", "threads", "descriptors");
    assertThat(Usage.growth(life(4))).isEmpty();
    assertThat(Usage.meanHeapHasGrown(List.of(life(20), life(4)))).isTrue();
    assertThat(Usage.meanHeapHasGrown(List.of(life(4), life(4)))).isFalse();
  }

  private static List<Usage> life(long growsUntil) {
    return LongStream.range(0, 20)
        .map(time -> Math.min(time, growsUntil))
        .mapToObj(size -> new Usage(500 * size, 2_000 * size, size, size))
        .toList();
  }
}
