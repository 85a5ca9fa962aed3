package io.dunlin.core.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.Seeds;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PatternIndexTest {
  private record Entry(String pattern, int value) {}

  @Test
  void agreesWithTryingEveryPattern() {
    Seeds.forEach(
        50,
        random -> {
          PatternIndex<Integer> index = new PatternIndex<>();
          List<Entry> model = new ArrayList<>();
          for (int step = 0; step < 200; step++) {
            Entry entry =
                model.isEmpty() || random.nextBoolean()
                    ? new Entry(RandomNames.pattern(random), random.nextInt(5))
                    : model.get(random.nextInt(model.size()));
            if (random.nextInt(3) == 0) {
              index.remove(entry.pattern(), entry.value());
              model.remove(entry);
            } else {
              index.add(entry.pattern(), entry.value());
              model.add(entry);
            }
            String topic = RandomNames.topic(random);
            assertThat(index.matching(topic))
                .containsExactlyInAnyOrderElementsOf(
                    model.stream()
                        .filter(held -> Topics.matches(held.pattern(), topic))
                        .map(Entry::value)
                        .toList());
          }
        });
  }

  @Test
  void givesAFreshListWithLiteralsFirst() {
    PatternIndex<String> index = new PatternIndex<>();
    index.add("a/+", "plus");
    index.add("#", "hash");
    index.add("a/b", "literal");
    index.matching("a/b").clear();
    assertThat(index.matching("a/b")).containsExactly("literal", "plus", "hash");
  }
}
