package io.dunlin.sim.queue;

import io.dunlin.core.queue.Outcome.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An application that sends in bursts, in each life of its node, until it has sent its count. */
public final class Producer {
  private static final Duration AFTER_REFUSAL = Duration.ofMillis(300);

  private final List<Mix> mixes;
  private int left = 100;
  private Duration gap = Duration.ofMillis(10);
  private int mostInBurst = 1;
  private int mostInCommit = 1;
  private @Nullable Run current;

  Producer(List<Mix> mixes) {
    this.mixes = List.copyOf(mixes);
  }

  /** Messages that are refused count too. */
  public Producer count(int messages) {
    left = messages;
    return this;
  }

  /** The mean pause after each burst. */
  public Producer every(Duration mean) {
    gap = mean;
    return this;
  }

  /** Makes up to this many commits before it waits for the last one's answer. */
  public Producer bursts(int mostCommits) {
    mostInBurst = mostCommits;
    return this;
  }

  public Producer transactions(int mostMessages) {
    mostInCommit = mostMessages;
    return this;
  }

  public void stop() {
    left = 0;
  }

  boolean isIdle() {
    return left <= 0 && (current == null || current.unanswered().isEmpty());
  }

  void begin(Run run) {
    current = run;
    run.around(gap, () -> burst(run));
  }

  private void burst(Run run) {
    for (int commits = 1 + run.random.nextInt(mostInBurst); commits > 0 && left > 0; commits--) {
      List<Mix> batch = new ArrayList<>();
      for (int i = Math.min(left, 1 + run.random.nextInt(mostInCommit)); i > 0; i--) {
        batch.add(mixes.get(run.random.nextInt(mixes.size())));
      }
      left -= batch.size();
      boolean last = commits == 1;
      run.commit(
          batch,
          List.of(),
          List.of(),
          status -> {
            if (last) {
              run.around(status == Status.DONE ? gap : gap.plus(AFTER_REFUSAL), () -> burst(run));
            }
          });
    }
  }
}
