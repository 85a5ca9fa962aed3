package io.dunlin.bench.topics;

import io.dunlin.bench.suite.Numbers;
import io.dunlin.bench.worker.Receipt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.HdrHistogram.Histogram;

/**
 * What a trial measured.
 *
 * @param perSecond messages, at the slowest subscriber
 * @param p50Millis over all subscribers' messages together, as is {@code p99Millis}
 * @param bytesPerMessage sent by all hosts, headers and acknowledgements included
 * @param cpuMicrosPerMessage of all the system's processes
 * @param rivalBitsPerSecond of the TCP flow beside it, if there is one
 * @param idleCores the processor time that all its processes use once the load is over
 * @param stolenShare the part of the cores' time that went to other guests of the hypervisor
 * @param faults empty if every message came once, whole and in order
 */
record Figures(
    double perSecond,
    double p50Millis,
    double p99Millis,
    double bytesPerMessage,
    double cpuMicrosPerMessage,
    double rivalBitsPerSecond,
    double idleCores,
    double stolenShare,
    List<String> faults) {

  private static final double DISTURBING_SHARE = 0.03;

  /** What all hosts spent during the measured window. */
  record Cost(double bytesPerSecond, double cpuSecondsPerSecond, double stolenShare) {
    static Cost of(long bytes, Duration cpu, double stolenShare, Duration elapsed) {
      double nanos = (double) elapsed.toNanos();
      return new Cost(bytes * 1e9 / nanos, cpu.toNanos() / nanos, stolenShare);
    }
  }

  static Figures of(List<Receipt> receipts, Cost cost, double idleCores, boolean reliable) {
    Histogram latencyNanos = new Histogram(3);
    receipts.forEach(receipt -> latencyNanos.add(receipt.latencyNanos()));
    double perSecond = receipts.stream().mapToDouble(Receipt::perSecond).min().orElseThrow();
    List<String> faults = new ArrayList<>();
    note(faults, receipts.stream().mapToLong(Receipt::missing).map(Math::abs).sum(), "missing");
    note(faults, receipts.stream().mapToLong(Receipt::misordered).sum(), "out of order");
    note(faults, receipts.stream().mapToLong(Receipt::damaged).sum(), "damaged");
    if (!reliable) {
      faults.clear();
    }
    if (perSecond == 0) {
      faults.add("stalled");
    }
    return new Figures(
        perSecond,
        latencyNanos.getValueAtPercentile(50) / 1e6,
        latencyNanos.getValueAtPercentile(99) / 1e6,
        cost.bytesPerSecond() / perSecond,
        cost.cpuSecondsPerSecond() * 1e6 / perSecond,
        8 * receipts.get(0).rivalBytesPerSecond(),
        idleCores,
        cost.stolenShare(),
        faults);
  }

  static Figures failed(String reason) {
    double none = Double.NaN;
    return new Figures(none, none, none, none, none, none, none, 0, List.of(reason));
  }

  /** The median of each figure, and the faults of every repeat. */
  static Figures median(List<Figures> repeats) {
    return new Figures(
        median(repeats, Figures::perSecond),
        median(repeats, Figures::p50Millis),
        median(repeats, Figures::p99Millis),
        median(repeats, Figures::bytesPerMessage),
        median(repeats, Figures::cpuMicrosPerMessage),
        median(repeats, Figures::rivalBitsPerSecond),
        median(repeats, Figures::idleCores),
        median(repeats, Figures::stolenShare),
        repeats.stream().flatMap(figures -> figures.faults().stream()).distinct().toList());
  }

  private static double median(List<Figures> repeats, ToDoubleFunction<Figures> figure) {
    return Numbers.median(repeats.stream().mapToDouble(figure));
  }

  boolean disturbed() {
    return stolenShare > DISTURBING_SHARE;
  }

  boolean sound() {
    return faults.isEmpty();
  }

  private static void note(List<String> faults, long count, String what) {
    if (count > 0) {
      faults.add(count + " " + what);
    }
  }
}
