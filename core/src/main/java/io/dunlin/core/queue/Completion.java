package io.dunlin.core.queue;

/** Hears, once, how a request ended: perhaps within the call. It must not call into the core. */
public interface Completion {
  void onOutcome(Outcome outcome);
}
