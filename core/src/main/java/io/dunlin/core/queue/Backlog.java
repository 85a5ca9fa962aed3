package io.dunlin.core.queue;

import java.util.List;

/**
 * What this node stores for one queue or subscription.
 *
 * @param name a queue's name, or a description of a subscription
 * @param pattern the topics that a subscription takes; empty for a queue
 * @param messages how many are stored, whatever their state
 * @param carried how many of those are copies of other nodes' messages
 * @param leased how many are with consumers
 * @param delayed how many are not yet due
 * @param inDoubt how many wait for another node's answer to a transaction or a hand-over
 * @param consumers how many are known to be asking
 * @param finished how many have been consumed, dead-lettered or expired since this node started
 * @param handedOver how many a keeper has taken since then
 * @param keepers the nodes that took them
 */
public record Backlog(
    String name,
    String pattern,
    long messages,
    long bytes,
    long carried,
    long leased,
    long delayed,
    long inDoubt,
    int consumers,
    long finished,
    long handedOver,
    List<String> keepers) {}
