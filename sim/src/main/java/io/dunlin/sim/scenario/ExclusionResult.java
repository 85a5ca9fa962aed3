package io.dunlin.sim.scenario;

/**
 * The totals of some runs of {@link ExclusionScenario}. Times are in its units.
 *
 * @param requests those whose node did not crash while they waited
 * @param servedInTime how many were granted within the thesis's limit of 600 units
 * @param entries how many grants fell in the measured period
 * @param transmissions every datagram that any node sent in that period, a broadcast counting once
 * @param totalWait summed over the requests that were served
 */
public record ExclusionResult(
    long requests,
    long served,
    long servedInTime,
    long entries,
    long transmissions,
    double totalWait) {

  public static final ExclusionResult NONE = new ExclusionResult(0, 0, 0, 0, 0, 0);

  public ExclusionResult plus(ExclusionResult other) {
    return new ExclusionResult(
        requests + other.requests,
        served + other.served,
        servedInTime + other.servedInTime,
        entries + other.entries,
        transmissions + other.transmissions,
        totalWait + other.totalWait);
  }

  public double transmissionsPerEntry() {
    return (double) transmissions / entries;
  }

  public double meanWait() {
    return totalWait / served;
  }
}
