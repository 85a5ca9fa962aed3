package io.dunlin.bench.queues;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dunlin.bench.worker.Payload;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InspectorTest {
  private final Inspector inspector = new Inspector(Load.named("persistent-100B-2thr"));
  private final Payload payload = new Payload(100);

  @Test
  void threadsMayInterleave() {
    receive("a0 b0 b1 a1");
    assertThatCode(() -> inspector.await(4, Duration.ZERO)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource({
    "a0 a2 a1, out of order",
    "a0 a0 a1, repeated",
    "a0 b1 a1, missing",
    "a0 a1, 1 messages never came",
    "a0 a1 a2 a3, more came",
    "a0 a1 c0, damaged"
  })
  void findsWrongDelivery(String messages, String fault) {
    receive(messages);
    assertThatThrownBy(() -> inspector.await(3, Duration.ZERO)).hasMessageContaining(fault);
  }

  @Test
  void findsAChangedByte() {
    byte[] bytes = payload.stamp(0, 0);
    bytes[99]++;
    inspector.check(bytes, bytes.length);
    assertThatThrownBy(() -> inspector.await(0, Duration.ZERO)).hasMessageContaining("damaged");
  }

  private void receive(String messages) {
    for (String name : messages.split(" ", -1)) {
      long sequence = Inspector.firstSequence(name.charAt(0) - 'a') + name.charAt(1) - '0';
      inspector.check(payload.stamp(sequence, 0), 100);
      inspector.count(1);
    }
  }
}
