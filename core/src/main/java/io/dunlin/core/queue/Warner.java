package io.dunlin.core.queue;

import static io.dunlin.core.base.Nanos.SECOND;

import io.dunlin.core.base.Timers.Timer;

/** Reports one kind of event at once, and then sums up those that follow closely. */
final class Warner {
  private static final long GAP = 10 * SECOND;

  private final Environment environment;
  private final Timer quiet;
  private String latest = "";
  private long unreported;

  Warner(Environment environment) {
    this.environment = environment;
    quiet = environment.context().timer(this::sumUp);
  }

  void warn(String warning, long now) {
    if (quiet.isSet()) {
      latest = warning;
      unreported++;
    } else {
      environment.warn(warning);
      quiet.set(now + GAP);
    }
  }

  private void sumUp(long now) {
    if (unreported > 0) {
      environment.warn(unreported + " more like this: " + latest);
      unreported = 0;
      quiet.set(now + GAP);
    }
  }
}
