package io.dunlin.sim.queue;

import io.dunlin.sim.SimNode;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An application that consumes one channel in each life of its node. Unless told otherwise, it
 * takes everything, works for a millisecond, and acknowledges without waiting.
 */
public final class Worker {
  final Channel channel;
  Filter filter = Filter.ALL;
  Duration work = Duration.ofMillis(1);
  int mostInCommit;
  List<Mix> forwards = List.of();
  double failing;
  double puttingBack;
  double reopening;
  double stalling;
  Duration stall = Duration.ZERO;
  boolean unsubscribing;
  private final Function<SimNode, Run> runs;
  private SimNode node;
  private @Nullable Shift shift;

  Worker(Channel channel, SimNode node, Function<SimNode, Run> runs) {
    this.channel = channel;
    this.node = node;
    this.runs = runs;
  }

  /** For a queue. A subscription's filter is part of its channel. */
  public Worker filter(Filter choice) {
    filter = choice;
    return this;
  }

  /** The mean time that each message takes. */
  public Worker work(Duration mean) {
    work = mean;
    return this;
  }

  /** Acknowledges up to this many at once, and waits for the outcome. */
  public Worker commits(int mostMessages) {
    mostInCommit = mostMessages;
    return this;
  }

  /** Sends one message of each mix in each commit. */
  public Worker forwards(List<Mix> mixes) {
    forwards = List.copyOf(mixes);
    return this;
  }

  public Worker fails(double chance) {
    failing = chance;
    return this;
  }

  public Worker putsBack(double chance) {
    puttingBack = chance;
    return this;
  }

  /** After a message, it may pause its receiver, or close it and open another. */
  public Worker reopens(double chance) {
    reopening = chance;
    return this;
  }

  /** A message may take about this long instead. */
  public Worker stalls(double chance, Duration mean) {
    stalling = chance;
    stall = mean;
    return this;
  }

  /** From now on it is quick, and fails only with poison. */
  public void behave() {
    fails(0).putsBack(0).reopens(0).stalls(0, Duration.ZERO).work(Duration.ofMillis(1));
  }

  /** Settles what it has in hand, closes, and then begins on another node. */
  public void moveTo(SimNode other) {
    Shift old = shift;
    node = other;
    shift = null;
    if (old == null) {
      begin();
    } else {
      old.end(this::begin);
    }
  }

  /** Closes, and from then on tries to end its durable subscription. */
  public void unsubscribe() {
    unsubscribing = true;
    moveTo(node);
  }

  public SimNode node() {
    return node;
  }

  public Channel channel() {
    return channel;
  }

  boolean isIdle() {
    return shift != null && shift.isIdle();
  }

  List<Commit> unanswered() {
    return shift == null ? List.of() : shift.unanswered();
  }

  void begin() {
    if (node.isRunning() && (shift == null || shift.isOver())) {
      shift = new Shift(this, runs.apply(node));
    }
  }
}
