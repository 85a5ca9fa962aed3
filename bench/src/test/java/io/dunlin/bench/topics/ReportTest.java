package io.dunlin.bench.topics;

import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.bench.cases.Case;
import io.dunlin.bench.suite.Outcome;
import io.dunlin.bench.suite.Page;
import io.dunlin.bench.worker.Receipt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
  private static final String RATE = "throughput-1KiB-3sub";
  private static final String TAIL = "latency-256B-3sub-10loss-20ms";

  private final Report report = new Report();

  @ParameterizedTest
  @CsvSource({
    "2000, true, PASS throughput-1KiB-3sub: 2.00x",
    "1999, false, MISS throughput-1KiB-3sub: 1.99x"
  })
  void aRateMustBeTwiceThePeersAtTheSlowestSubscriber(double slowest, boolean passed, String line) {
    add(RATE, "Dunlin", receipt(9000, 0, 0), receipt(slowest, 0, 0));
    add(RATE, "Artemis", receipt(1000, 0, 0));

    assertThat(outcome().passed()).isEqualTo(passed);
    assertThat(outcome().toMarkdown()).contains(line);
  }

  @ParameterizedTest
  @CsvSource({"26, 500, true", "28, 500, false", "26, 499, false"})
  void aTailAboveThePathsDelayMustBeHalfTheBestPeersForNoMoreBytes(
      long millis, double perSecond, boolean passed) {
    add(TAIL, "Dunlin", receipt(perSecond, millis, 0));
    add(TAIL, "NORM", receipt(500, 34, 0));
    add(TAIL, "JGroups", receipt(500, 100, 0));

    assertThat(outcome().passed()).isEqualTo(passed);
  }

  @Test
  void aPeerThatFailedIsNamedAndPassedOver() {
    add(TAIL, "Dunlin", receipt(500, 26, 0));
    add(TAIL, "NORM", receipt(500, 34, 0));
    report.add(new Run(Case.named(TAIL), "JGroups"), Figures.failed("did not finish"));

    assertThat(outcome().toMarkdown()).contains("PASS " + TAIL + ": 2.3", "NORM; JGroups failed");
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "0, 1"})
  void aMissingMessageOnEitherSideRulesOutAPass(long ours, long theirs) {
    add(RATE, "Dunlin", receipt(9000, 0, ours));
    add(RATE, "Artemis", receipt(1000, 0, theirs));

    assertThat(outcome().passed()).isFalse();
    assertThat(outcome().toMarkdown()).contains("1 missing", "MISS");
  }

  @ParameterizedTest
  @CsvSource({"900, 900000, true", "800, 900000, false", "900, 800000, false"})
  void neitherFlowMayGetUnderAThird(double perSecond, double tcpBytes, boolean passed) {
    add(
        "throughput-1KiB-1sub-20ms-20Mbit-cubic",
        "Dunlin",
        new Receipt(perSecond, tcpBytes, 0, 0, 0, new Histogram(3)));

    assertThat(outcome().passed()).isEqualTo(passed);
  }

  @Test
  void repeatsGiveTheirMedianAndSpread() {
    for (double rate : List.of(3000.0, 1000.0, 8000.0)) {
      add(RATE, "Dunlin", receipt(rate, 0, 0));
    }

    assertThat(outcome().toMarkdown()).contains("| 3,000 (1,000 to 8,000) |");
  }

  @Test
  void aRunReplacesItsOwnPartOfThePage(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("page.md");
    Files.writeString(file, "before\n<!-- x -->\nstale\n<!-- /x -->\nafter\n");
    add(RATE, "Dunlin", receipt(1500, 0, 0));
    add(RATE, "Artemis", receipt(1000, 0, 0));

    new Page(file).write("x", outcome());

    assertThat(Files.readString(file))
        .startsWith("before\n<!-- x -->\n")
        .contains("| 1.50x Artemis | **missed** |", "(plots/x-throughput.svg)")
        .doesNotContain("stale")
        .endsWith("|\n<!-- /x -->\nafter\n");
    assertThat(folder.resolve("plots/x-throughput.svg")).content().contains(">1,500<", ">Artemis<");
  }

  private Outcome outcome() {
    return report.outcome("");
  }

  private void add(String caseName, String system, Receipt... receipts) {
    report.add(
        new Run(Case.named(caseName), system),
        Figures.of(List.of(receipts), new Figures.Cost(1, 1, 0), 0, /* reliable= */ true));
  }

  private static Receipt receipt(double perSecond, long latencyMillis, long missing) {
    Histogram latency = new Histogram(3);
    latency.recordValue(Duration.ofMillis(latencyMillis).toNanos());
    return new Receipt(perSecond, 0, missing, 0, 0, latency);
  }
}
