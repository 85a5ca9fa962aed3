package io.dunlin.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dunlin.node.DunlinException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DemoTest {
  private final StringBuilder shown = new StringBuilder();

  @Test
  void everythingArrivesThoughTheBusyRelayCrashes() {
    Demo.Plan plan = new Demo.Plan(600, Duration.ofSeconds(3), 0.2, Duration.ofSeconds(60));
    new Demo(plan, shown::append, false, false).run();
    assertThat(shown)
        .containsPattern("Crashed relay [ab]2")
        .containsPattern("datagrams dropped +[1-9]")
        .contains("All 600 messages arrived")
        .doesNotContain("\u001b");
  }

  @Test
  void deadLinksFailTheDemo() {
    Demo.Plan plan = new Demo.Plan(10, Duration.ofMillis(10), 1, Duration.ofMillis(500));
    assertThatThrownBy(new Demo(plan, shown::append, true, false)::run)
        .isInstanceOf(DunlinException.class)
        .hasMessageContaining("the demo failed");
    assertThat(shown).doesNotContain("arrived");
  }

  @ParameterizedTest
  @CsvSource({"1 3 2, in place of", "1 1 2 3, in place of", "1 2, only 2 of 3", "1 2 3 3, after"})
  void theCheckCatchesDisorderDuplicatesAndLoss(String numbers, String failure) {
    Arrivals arrivals = new Arrivals(3);
    for (String number : numbers.split(" ", -1)) {
      arrivals.onMessage(Arrivals.text(Integer.parseInt(number)), 0);
    }
    assertThat(arrivals.failure().orElseThrow()).contains(failure);
  }

  @Test
  void theCheckCatchesAnAlteredText() {
    Arrivals arrivals = new Arrivals(1);
    arrivals.onMessage(Arrivals.text(1) + " ", 0);
    assertThat(arrivals.failure()).isPresent();
  }
}
