package io.dunlin.sim.queues;

import static io.dunlin.sim.protocol.Seeded.ms;

import io.dunlin.core.queue.QueueSettings;
import io.dunlin.sim.protocol.Seeded;
import io.dunlin.sim.wired.Link;

/** A story of two nodes on one link. */
interface Pair {
  void tell(App a, App b, Link link);

  static void run(Pair story) {
    run(QueueSettings.DEFAULTS, story);
  }

  static void run(QueueSettings settings, Pair story) {
    Seeded.run(
        2,
        (sim, load) -> {
          App a = new App(sim, "a", settings);
          App b = new App(sim, "b", settings);
          story.tell(a, b, sim.link(a.node, b.node).delay(ms(2)));
        });
  }
}
