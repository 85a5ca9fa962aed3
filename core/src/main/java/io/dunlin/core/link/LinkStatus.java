package io.dunlin.core.link;

import io.dunlin.core.wire.NodeId;

/** A snapshot of one link. Loss is a fraction from 0 to 1, measured in each direction. */
public record LinkStatus(
    NodeId node,
    String name,
    Endpoint endpoint,
    boolean up,
    double inboundLoss,
    double outboundLoss,
    long roundTripNanos) {}
