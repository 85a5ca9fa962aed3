package io.dunlin.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectMessageTest extends TwoNodes {
  record Position(int x, int y) implements Serializable {}

  @Test
  void plainJdkDataIsAllowed() throws JMSException {
    ArrayList<Object> data =
        new ArrayList<>(
            List.of(
                1,
                'c',
                "s",
                BigDecimal.TEN,
                UUID.randomUUID(),
                Instant.EPOCH,
                Locale.UK,
                LocalDate.EPOCH.atStartOfDay(ZoneId.of("Europe/Paris")),
                EnumSet.of(DayOfWeek.MONDAY),
                List.of(1),
                Set.of(1),
                Map.of(1, 2),
                Arrays.asList(1, 2),
                new HashSet<>(Set.of(1)),
                new HashMap<>(Map.of("k", List.of())),
                new TreeMap<>(Map.of(1, 2)),
                Collections.unmodifiableList(new ArrayList<>(List.of(1)))));
    assertThat(carried(out.createObjectMessage(data)).getObject()).isEqualTo(data);
    assertThat(carried(out.createObjectMessage(new int[][] {{1}})).getBody(int[][].class)[0])
        .containsExactly(1);
  }

  @Test
  void theObjectIsASnapshot() throws JMSException {
    ArrayList<Integer> list = new ArrayList<>(List.of(1));
    ObjectMessage message = out.createObjectMessage(list);
    list.add(2);
    assertThat(message.getObject()).isEqualTo(List.of(1));
  }

  @Test
  void anotherClassIsRefusedEvenInsideACollection() throws JMSException {
    ObjectMessage received =
        carried(out.createObjectMessage(new ArrayList<>(List.of(new Position(1, 2)))));
    assertThatThrownBy(received::getObject)
        .isInstanceOf(MessageFormatException.class)
        .hasMessageContaining("allow-packages=io.dunlin.jms");
    assertThat(received.isBodyAssignableTo(Object.class)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"io.dunlin.jms, true", "'org.other, io.dunlin.*', true", "io.dun, false"})
  void theFactoryCanAllowPackages(String packages, boolean allowed) throws JMSException {
    try (DunlinConnectionFactory factory =
        new DunlinConnectionFactory(url("receiver") + "&allow-packages=" + packages)) {
      JMSConsumer consumer = factory.createContext().createConsumer(topic);
      producer.send(out.createObjectMessage(new Position(1, 2)));
      assertThat(consumer.receive(WAIT_MILLIS).isBodyAssignableTo(Position.class))
          .isEqualTo(allowed);
    }
  }

  @Test
  void depthAndClaimedSizeAreLimited() throws JMSException {
    Object[] nested = {};
    for (int i = 0; i < 100; i++) {
      nested = new Object[] {nested};
    }
    assertThatThrownBy(carried(out.createObjectMessage(nested))::getObject)
        .hasMessageContaining("deep");
    Serializable vast = (Serializable) Collections.nCopies(1 << 30, "x");
    assertThatThrownBy(carried(out.createObjectMessage(vast))::getObject)
        .hasMessageContaining("room");
  }
}
