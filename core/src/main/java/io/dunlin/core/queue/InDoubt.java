package io.dunlin.core.queue;

/**
 * Messages that stay pinned until another node answers, or an operator answers for it.
 *
 * @param id names it to {@link Queues#resolve}
 * @param awaited the node whose answer is missing
 * @param handOver whether it is a hand-over, rather than a consumer's transaction
 */
public record InDoubt(long id, String awaited, boolean handOver, int messages) {}
