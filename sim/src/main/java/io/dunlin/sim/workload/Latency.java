package io.dunlin.sim.workload;

import java.time.Duration;
import java.util.Locale;
import org.HdrHistogram.Histogram;

/** The spread of times from publishing to a subscriber's inbox, to three significant digits. */
public record Latency(long p50Nanos, long p90Nanos, long p99Nanos, long p999Nanos, long maxNanos) {
  public static Histogram newHistogram() {
    return new Histogram(3);
  }

  public static Latency of(Histogram nanos) {
    return new Latency(
        nanos.getValueAtPercentile(50),
        nanos.getValueAtPercentile(90),
        nanos.getValueAtPercentile(99),
        nanos.getValueAtPercentile(99.9),
        nanos.getMaxValue());
  }

  public Duration p50() {
    return Duration.ofNanos(p50Nanos);
  }

  public Duration p99() {
    return Duration.ofNanos(p99Nanos);
  }

  public Duration max() {
    return Duration.ofNanos(maxNanos);
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "p50 %.2f ms, p99 %.2f ms, max %.2f ms",
        p50Nanos / 1e6,
        p99Nanos / 1e6,
        maxNanos / 1e6);
  }
}
