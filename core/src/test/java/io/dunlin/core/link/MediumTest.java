package io.dunlin.core.link;

import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MediumTest {
  private static final int STRETCHED = Medium.paceCode(4 * MILLI, 340);
  private static final int QUICK = Medium.paceCode(20_000, 340);

  @Test
  void aStalledHostsTimingOfUnicastsDoesNotOutlastQuickBroadcasts() {
    assertThat(isScarceUnderLightLoad(STRETCHED, STRETCHED)).isTrue();
    assertThat(isScarceUnderLightLoad(STRETCHED, QUICK)).isFalse();
  }

  @Test
  void pairsThatWaitedOutAPauseDoNotMakeASlowRadioPassForAFastOne() {
    Medium medium = new Medium(0);
    for (int second = 0; second < 3; second++) {
      medium.onPace(true, STRETCHED, second * SECOND);
    }
    medium.onPace(true, QUICK, 3 * SECOND);
    medium.onPace(true, QUICK, 3 * SECOND + MILLI);
    medium.onPace(true, STRETCHED, 4 * SECOND);
    medium.onPace(true, QUICK, 5 * SECOND);
    assertThat(medium.isKnownToBeSlow()).isTrue();
    assertThat(medium.takeTurnToTime(true, 5 * SECOND + 200 * MILLI)).isTrue();
    medium.onPace(true, QUICK, 6 * SECOND);
    assertThat(medium.isKnownToBeSlow()).isFalse();
  }

  private static boolean isScarceUnderLightLoad(int unicastPace, int broadcastPace) {
    Medium medium = new Medium(0);
    medium.setSharers(4);
    medium.onPace(true, broadcastPace, 0);
    medium.onPace(false, unicastPace, 0);
    for (long now = 0; now < 5 * SECOND; now += 4 * MILLI) {
      medium.onDatagram(false, 60, now);
    }
    return medium.isScarce(5 * SECOND);
  }
}
