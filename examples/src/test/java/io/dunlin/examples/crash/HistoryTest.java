package io.dunlin.examples.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest {
  /** A send, and then a commit, were cut short by kills; another commit's outcome went unseen. */
  private static final List<String> SOUND =
      List.of(
          "sending a",
          "sent a",
          "sending b",
          "sent b",
          "sending c",
          "sent c",
          "sending d",
          "trying t0 a b",
          "trying t1 a",
          "rolled-back t1",
          "trying t2 a b",
          "committed t2",
          "trying t3 c",
          "unknown t3",
          "result t2 a",
          "result t2 b",
          "entry t2",
          "result t3 c",
          "entry t3");

  @Test
  void acceptsEitherOutcomeOfWhatWasCutShort() {
    assertThat(new History(SOUND).faults()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sent d                            |             | job d was lost
          result t0 a,result t0 b,entry t0  |             | job a was done twice
          result t2 a                       |             | job a was done twice
          trying t4 x,result t4 x,entry t4  |             | job x was never sent
          damaged a                         |             | job a was damaged
          rolled-back t3                    |             | t3 was rolled back, yet applied
          committed t0                      |             | t0 is not whole
          entry t2                          |             | t2 is not whole
          entry t0                          |             | t0 is not whole
          ready                             | entry t3    | t3 is not whole
          ready                             | result t2 b | t2 is not whole
          """)
  void findsEachKindOfFault(String added, String removed, String fault) {
    List<String> lines = new ArrayList<>(SOUND);
    lines.addAll(List.of(added.split(",", -1)));
    lines.remove(removed);
    assertThat(new History(lines).faults()).anyMatch(found -> found.contains(fault));
  }
}
