package io.dunlin.core.stream;

import io.dunlin.core.wire.NodeId;

/** Names a stream: the incarnation that writes it, and its number there. */
public record StreamInfo(
    NodeId origin, String originName, int number, String topic, int priority) {}
