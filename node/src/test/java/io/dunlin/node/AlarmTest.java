package io.dunlin.node;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AlarmTest {
  private final Semaphore rings = new Semaphore(0);
  private final Alarm alarm = new Alarm(rings::release);

  @AfterEach
  void close() {
    alarm.close();
  }

  @Test
  void ringsOnceForEachSettingEvenWhenThatReplacesALaterOne() throws InterruptedException {
    for (int i = 0; i < 200; i++) {
      alarm.setIn(HOURS.toNanos(1));
      long setAt = System.nanoTime();
      alarm.setIn(i * 1000L);
      assertThat(rings.tryAcquire(30, SECONDS)).isTrue();
      assertThat(System.nanoTime() - setAt).isGreaterThanOrEqualTo(i * 1000L);
    }
    assertThat(rings.tryAcquire(20, MILLISECONDS)).isFalse();
  }
}
