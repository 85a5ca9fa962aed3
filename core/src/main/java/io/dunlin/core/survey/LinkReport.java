package io.dunlin.core.survey;

import io.dunlin.core.link.LinkStatus;

/**
 * One link, as one end sees it. Loss is a fraction from 0 to 1.
 *
 * @param id the neighbour's
 */
public record LinkReport(
    String id,
    String name,
    String address,
    boolean up,
    double inboundLoss,
    double outboundLoss,
    long roundTripMicros) {

  static LinkReport of(LinkStatus link) {
    return new LinkReport(
        link.node().toString(),
        link.name(),
        link.endpoint().toString(),
        link.up(),
        link.inboundLoss(),
        link.outboundLoss(),
        link.roundTripNanos() / 1000);
  }
}
