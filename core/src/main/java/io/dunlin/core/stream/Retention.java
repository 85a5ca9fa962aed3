package io.dunlin.core.stream;

import static io.dunlin.core.base.Nanos.LONG_AGO;
import static io.dunlin.core.base.Nanos.MILLI;

import java.util.Collection;

/**
 * Keeps all of a node's logs within one size. The largest are cut first, down to a common level, so
 * a busy topic can neither push out a quiet one's messages nor make its publisher wait.
 */
final class Retention {
  private static final long RELEVEL = 100 * MILLI;

  private final Collection<Log> logs;
  private final long budgetBytes;
  private long totalBytes;
  private long level;
  private long levelledAt = LONG_AGO;
  private long appendedSinceLevelled;
  private long appendedAt;

  Retention(Collection<Log> logs, long budgetBytes) {
    this.logs = logs;
    this.budgetBytes = budgetBytes;
  }

  long appendedAt() {
    return appendedAt;
  }

  void onAppend(int bytes, long now) {
    totalBytes += bytes;
    appendedSinceLevelled += bytes;
    appendedAt = now;
  }

  void onDropped(long bytes) {
    totalBytes -= bytes;
  }

  boolean admits(Log log, long now) {
    if (totalBytes <= budgetBytes) {
      return true;
    }
    if (appendedSinceLevelled >= slack() || now - levelledAt >= RELEVEL) {
      level = level();
      levelledAt = now;
      appendedSinceLevelled = 0;
      logs.forEach(each -> cut(each, now));
    } else {
      cut(log, now);
    }
    return totalBytes <= budgetBytes || log.retainedBytes() <= level;
  }

  void dropOlderThan(long nanos, long now) {
    for (Log log : logs) {
      totalBytes -= log.dropOlderThan(nanos, now);
    }
  }

  private void cut(Log log, long now) {
    if (log.retainedBytes() > level) {
      totalBytes -= log.shrinkTo(level, now);
    }
  }

  /** Cutting this much below the budget spares each append a look at every log. */
  private long slack() {
    return budgetBytes / 32;
  }

  private long level() {
    long[] sizes = logs.stream().mapToLong(Log::retainedBytes).sorted().toArray();
    long left = budgetBytes - slack();
    for (int i = 0; i < sizes.length; i++) {
      long share = left / (sizes.length - i);
      if (sizes[i] > share) {
        return share;
      }
      left -= sizes[i];
    }
    return budgetBytes;
  }
}
