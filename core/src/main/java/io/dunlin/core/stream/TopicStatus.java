package io.dunlin.core.stream;

/**
 * One of a node's own streams.
 *
 * @param bytes published since it opened
 * @param unacknowledged how many messages its slowest subscriber has yet to finish with
 */
public record TopicStatus(
    String topic,
    int priority,
    boolean latestOnly,
    long messages,
    long bytes,
    long retainedBytes,
    int subscribers,
    long unacknowledged) {}
