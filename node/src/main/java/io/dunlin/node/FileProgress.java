package io.dunlin.node;

/**
 * How far a streamed file has come. A resumed one starts above zero.
 *
 * @param bytes what has arrived; for a sender, at its slowest subscriber
 */
public record FileProgress(String name, long bytes, long sizeBytes) {}
