package io.dunlin.bench.cases;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CaseTest {
  @Test
  void aNameSaysAllOfACase() {
    assertThat(Case.named("latency-2KiB-5sub-7loss-80ms"))
        .isEqualTo(new Case(Case.Kind.LATENCY, 2048, 5, 7, 80));
    assertThat(Case.standard()).allMatch(standard -> Case.named(standard.name()).equals(standard));
  }

  @Test
  void aWholeNameChoosesOneCaseAndAPartChoosesSeveral() {
    assertThat(Case.matching("throughput-1KiB-3sub")).hasSize(1);
    assertThat(Case.matching("1KiB-3sub")).hasSize(2);
    assertThat(Case.matching("nonsense")).isEmpty();
  }
}
