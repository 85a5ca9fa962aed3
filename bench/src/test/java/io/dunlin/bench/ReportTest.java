package io.dunlin.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.bench.cases.Case;
import io.dunlin.bench.systems.Contender;
import io.dunlin.bench.worker.Receipt;
import java.time.Duration;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
  private static final String RATE = "throughput-100B-3sub";
  private static final String TAIL = "latency-256B-3sub-10loss-20ms";

  private final Report report = new Report();

  @ParameterizedTest
  @CsvSource({
    "2000, true, PASS throughput-100B-3sub: 2.00x",
    "1999, false, MISS throughput-100B-3sub: 1.99x"
  })
  void aRateMustBeTwiceThePeersAtTheSlowestSubscriber(double slowest, boolean passed, String line) {
    add(RATE, "dunlin", receipt(9000, 0, 0), receipt(slowest, 0, 0));
    add(RATE, "artemis", receipt(1000, 0, 0));

    assertThat(report.passed()).isEqualTo(passed);
    assertThat(report.toMarkdown()).contains(line);
  }

  @ParameterizedTest
  @CsvSource({"49, true", "51, false"})
  void aTailMustBeHalfThePeers(long millis, boolean passed) {
    add(TAIL, "dunlin", receipt(500, millis, 0));
    add(TAIL, "jgroups", receipt(500, 100, 0));

    assertThat(report.passed()).isEqualTo(passed);
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "0, 1"})
  void aMissingMessageOnEitherSideRulesOutAPass(long ours, long theirs) {
    add(RATE, "dunlin", receipt(9000, 0, ours));
    add(RATE, "artemis", receipt(1000, 0, theirs));

    assertThat(report.passed()).isFalse();
    assertThat(report.toMarkdown()).contains("1 missing", "MISS");
  }

  @Test
  void repeatsGiveTheirMedianAndSpread() {
    for (double rate : List.of(3000.0, 1000.0, 8000.0)) {
      add(RATE, "dunlin", receipt(rate, 0, 0));
    }

    assertThat(report.toMarkdown()).contains("| 3,000 (1,000 to 8,000) |");
  }

  private void add(String caseName, String system, Receipt... receipts) {
    Case benchCase = Case.named(caseName);
    Contender contender = Contender.named(system);
    Duration time = Duration.ofSeconds(1);
    report.add(
        new Entry(benchCase, contender, contender.settings(benchCase), List.of(), time, time),
        Figures.of(List.of(receipts), new Figures.Cost(1, 1)));
  }

  private static Receipt receipt(double perSecond, long latencyMillis, long missing) {
    Histogram latency = new Histogram(3);
    latency.recordValue(Duration.ofMillis(latencyMillis).toNanos());
    return new Receipt(perSecond, missing, 0, 0, latency);
  }
}
