package io.dunlin.core.lock.walk;

import static io.dunlin.sim.lock.Violation.Promise.EXCLUSION;
import static io.dunlin.sim.lock.Violation.Promise.PROGRESS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dunlin.core.lock.Safeguard;
import io.dunlin.sim.lock.Violation.Promise;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/**
 * Runs in which the thesis's algorithm, as printed, breaks safety (S), liveness (L) or fairness
 * (F). Where one safeguard is the cure, the run must also fail without it.
 */
class ThesisTraceTest {
  private static final String LINE = "A:B B:AC C:B";
  private static final String TRIANGLE = "A:BC B:AC C:AB";
  private static final double LONG = 20;

  @Test
  void s1AHolderThatIsVisitedTwiceStillRefuses() {
    Story story =
        new Story(
            LINE,
            1,
            graph -> {
              graph.ask('B', 0, LONG);
              graph.ask('A', 5, LONG);
            });
    Graph graph = story.passes();
    assertThat(graph.entryOf('B')).isEqualTo(4);
    assertThat(graph.entryOf('A')).isGreaterThan(4 + LONG);
    story.failsWithout(Safeguard.WALK_HOLDER_REFUSES, EXCLUSION);
  }

  @Test
  void s2NeitherSideOfAPartitionEnters() {
    Story story =
        new Story(
            "A:B B:A C:D D:C",
            1,
            graph -> {
              graph.ask('A', 0, LONG);
              graph.ask('C', 0, LONG);
              graph.at(500, () -> graph.rewire("B:AC C:BD"));
            });
    Graph graph = story.passes();
    assertThat(graph.entries()).isEqualTo("AC");
    assertThat(graph.entryOf('A')).isGreaterThan(500);
    story.failsWithout(Safeguard.WALK_SILENCE_HOLDS, EXCLUSION);
  }

  @Test
  void s3AHolderThatMovesBehindTheWalkIsNotMissed() {
    Story story =
        new Story(
            LINE,
            1,
            graph -> {
              graph.ask('C', 0, LONG);
              graph.ask('A', 5, LONG);
              graph.at(5.5, () -> graph.rewire("A:BC B:A C:A"));
            });
    Graph graph = story.passes();
    assertThat(graph.entryOf('C')).isEqualTo(4);
    assertThat(graph.entryOf('A')).isGreaterThan(4 + LONG);
  }

  @Test
  void s4ASlowClockDoesNotMakeALaterRequestOlder() {
    Story story =
        new Story(
            TRIANGLE,
            1,
            graph -> {
              graph.storeClock('A', 2);
              graph.ask('A', 0, LONG);
              graph.ask('B', 1.5, LONG);
            });
    assertThat(story.passes().entries()).isEqualTo("AB");
    story.failsWithout(Safeguard.WALK_CLOCK_RAISED, EXCLUSION);
  }

  @Test
  void s5AWalkFromBeforeARestartWinsNothing() {
    Story story =
        new Story(
            TRIANGLE,
            1,
            graph -> {
              graph.ask('A', 0, LONG);
              graph.at(1.1, () -> graph.crash('A'));
              graph.at(1.2, () -> graph.start('A'));
              graph.ask('B', 1.5, LONG);
              graph.ask('A', 2.7, LONG);
            });
    assertThat(story.passes().entries()).isEqualTo("BA");
    story.failsWithout(Safeguard.WALK_ANSWERS_MATCHED, EXCLUSION);
  }

  @Test
  void s6ALateCopyOfAServedRequestWinsNothing() {
    Story story =
        new Story(
            "A:BC B:A C:A",
            2,
            graph -> {
              graph.ask('A', 0, LONG);
              graph.ask('B', 25, LONG);
              graph.ask('C', 25, LONG);
              graph.at(40, () -> graph.repeatHop(1));
            });
    Graph graph = story.passes();
    assertThat(graph.entryOf('A')).isEqualTo(2);
    assertThat(graph.entries()).isEqualTo("ABC");

    Story askingAgain = story.and(more -> more.ask('A', 39.5, LONG));
    assertThat(askingAgain.passes().entries()).isEqualTo("ABCA");
    askingAgain.failsWithout(Safeguard.WALK_ANSWERS_MATCHED, EXCLUSION);
  }

  @Test
  void l1AWalkLeavesTheLoopAroundItsOrigin() {
    Story story = new Story("A:BD B:AC C:BDE D:AC E:C", 1, graph -> graph.ask('A', 0, 1));
    assertThat(story.passes().hops()).isLessThanOrEqualTo(12);
    Graph unrepaired = story.without(Safeguard.WALK_ORIGIN_VISITED);
    unrepaired.run();
    assertThat(unrepaired.hops()).isGreaterThan(Walker.horizon(5));
  }

  @Test
  void l2TwoWaitersDoNotKeepYieldingToEachOther() {
    Story story =
        new Story(
            TRIANGLE,
            1,
            graph -> {
              graph.ask('C', 0, 3.6);
              graph.ask('A', 4, 1);
              graph.ask('B', 5.5, 1);
            });
    Graph graph = story.passes();
    assertThat(graph.entries()).isEqualTo("CAB");
    assertThat(graph.hops()).isLessThan(30);
  }

  @Test
  void l3ThoseWhoHaveLeftAreNotCountedAsHolders() {
    Story story =
        new Story(
            "A:ED B:D C:E D:EAB E:DCA",
            2,
            graph -> {
              graph.ask('C', 0, 1);
              graph.ask('A', 0.5, 1);
              graph.ask('E', 40, 1);
            });
    assertThat(story.passes().entryOf('E')).isBetween(40.0, 55.0);
  }

  @Test
  void l4AWalkThatARelayLosesIsBegunAgain() {
    Story story =
        new Story(
            "A:B B:A",
            1,
            graph -> {
              graph.ask('A', 0, 1);
              graph.at(0.5, () -> graph.crash('B'));
              graph.at(2, () -> graph.start('B'));
            });
    assertThat(story.passes().entryOf('A')).isLessThan(30);
    story.failsWithout(Safeguard.WALK_RESTARTS, PROGRESS);
  }

  @Test
  void f1ARefusedRequestKeepsItsPlace() {
    Story story =
        new Story(
            "A:BC B:CA C:AB",
            1,
            graph -> {
              graph.ask('C', 0, 3.6);
              graph.ask('A', 4, 1);
              graph.ask('B', 6.5, 1);
            });
    assertThat(story.passes().entries()).isEqualTo("CAB");
  }

  @Test
  void f2ANodeThatKeepsAskingStarvesNobody() {
    Story story =
        new Story(
            "A:B B:A",
            1,
            graph -> {
              graph.keepAsking('B', 0, 2, 2000);
              graph.ask('A', 0.5, 2);
            });
    assertThat(story.passes().entries()).matches("B?AB{400,}");
  }

  @Test
  void aRestartDoesNotTakeBackAPermission() {
    Story story = restartAfterPermitting(graph -> {});
    assertThat(story.passes().entries()).isEqualTo("CAB");
    story.failsWithout(Safeguard.WALK_CLOCK_DURABLE, EXCLUSION);
  }

  @Test
  void norDoesAWipedDisk() {
    Story story = restartAfterPermitting(graph -> graph.wipe('B'));
    assertThat(story.passes().entries()).isEqualTo("CAB");
    story.failsWithout(Safeguard.WALK_NEW_STORE_SURVEYS, EXCLUSION);
  }

  /** B permits A, restarts, and asks while A's walk is still out. */
  private static Story restartAfterPermitting(Consumer<Graph> whileDown) {
    return new Story(
        TRIANGLE,
        1,
        graph -> {
          graph.ask('C', 0, 1);
          graph.ask('A', 20, LONG);
          graph.at(
              21.1,
              () -> {
                graph.crash('B');
                whileDown.accept(graph);
                graph.start('B');
              });
          graph.ask('B', 21.5, LONG);
        });
  }

  private record Story(String layout, int permits, Consumer<Graph> events) {
    Graph passes() {
      Graph graph = without(null);
      assertThat(graph.run()).isEmpty();
      return graph;
    }

    void failsWithout(Safeguard removed, Promise broken) {
      assertThat(without(removed).run()).contains(broken);
    }

    Story and(Consumer<Graph> more) {
      return new Story(layout, permits, events.andThen(more));
    }

    Graph without(Safeguard removed) {
      Graph graph = new Graph(layout, permits, removed);
      events.accept(graph);
      return graph;
    }
  }
}
