package io.dunlin.core.architecture.upward.wire;

import io.dunlin.core.architecture.upward.link.Upper;

/** Depends upward, which the layer rule must catch. */
public record Lower(Upper upper) {}
