package io.dunlin.core.lock;

/**
 * The record of a hold that an operator ended.
 *
 * @param holder the name of the node that held it
 * @param operator the name of the node that asked
 */
public record ForcedRelease(Fence fence, String holder, String operator, String reason) {}
