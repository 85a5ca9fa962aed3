package io.dunlin.core.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.dunlin.core.Seeds;
import io.dunlin.core.wire.MalformedException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TopicFilterTest {
  @Test
  void neverMissesAMatch() {
    Seeds.forEach(
        1000,
        random -> {
          List<String> topics =
              Stream.generate(() -> RandomNames.topic(random)).limit(random.nextInt(8)).toList();
          TopicFilter filter =
              TopicFilter.decode(TopicFilter.of(topics, random.nextInt()).encode());
          for (int i = 0; i < 100; i++) {
            String pattern = RandomNames.pattern(random);
            if (topics.stream().anyMatch(topic -> Topics.matches(pattern, topic))) {
              assertTrue(filter.mayMatch(pattern), pattern + " in " + topics);
            }
          }
        });
  }

  @Test
  void rarelyClaimsAMatchAndNeverUnderEverySalt() {
    for (int count : new int[] {1, 10, 80}) {
      int[] claims = new int[100];
      for (int salt = 0; salt < 256; salt++) {
        TopicFilter filter = TopicFilter.of(numbered(count), salt);
        for (int i = 0; i < claims.length; i++) {
          claims[i] += filter.mayMatch("fleet/" + (count + i) + (i % 2 == 0 ? "" : "/+")) ? 1 : 0;
        }
      }
      assertThat(IntStream.of(claims).sum()).isLessThan(256 * claims.length / 100);
      assertThat(IntStream.of(claims).max().orElseThrow()).isLessThan(16);
    }
  }

  @Test
  void encodesAsDocumented() {
    byte[] encoded = TopicFilter.of(List.of("fleet/é/pose", "fleet/log"), 0x1c7).encode();
    assertThat(HexFormat.of().formatHex(encoded)).isEqualTo("c7802a0413f412");
  }

  @Test
  void staysSmall() {
    assertThat(TopicFilter.of(List.of("pose"), 0).encode()).hasSize(5);
    assertThat(TopicFilter.of(List.of("fleet/7/pose"), 0).encode()).hasSize(6);
    TopicFilter full = TopicFilter.of(numbered(5000), 0);
    assertThat(full.encode()).hasSize(128);
    assertThat(numbered(5000)).allMatch(full::mayMatch);
  }

  @Test
  void anEmptyFilterMatchesNothing() {
    TopicFilter empty = TopicFilter.decode(TopicFilter.of(List.of(), 9).encode());
    assertThat(List.of("#", "+", "a", "a/#")).noneMatch(empty::mayMatch);
  }

  @Test
  void refusesImpossibleLengths() {
    for (int length : new int[] {0, 129}) {
      assertThatThrownBy(() -> TopicFilter.decode(new byte[length]))
          .isInstanceOf(MalformedException.class);
    }
  }

  private static List<String> numbered(int count) {
    return IntStream.range(0, count).mapToObj(i -> "fleet/" + i).toList();
  }
}
