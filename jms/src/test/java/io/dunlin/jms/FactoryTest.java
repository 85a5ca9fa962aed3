package io.dunlin.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.JMSSecurityRuntimeException;
import jakarta.jms.MessageConsumer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FactoryTest extends TwoNodes {
  @ParameterizedTest
  @CsvSource({
    "tcp://host, dunlin://",
    "dunlin://m?nmae=a, did you mean 'name'",
    "dunlin://m?report-gaps=maybe, true or false",
    "dunlin://m?allow-packages=*, by name",
    "dunlin://m?user=a&USER=b, twice"
  })
  void aBadUrlIsRefusedAtOnce(String url, String hint) {
    assertThatThrownBy(() -> new DunlinConnectionFactory(url))
        .isInstanceOf(JMSRuntimeException.class)
        .hasMessageContaining(hint);
  }

  @Test
  void factoriesShareANodeOnlyIfTheirOptionsAgree() throws JMSException {
    try (DunlinConnectionFactory other =
        new DunlinConnectionFactory(url("sender") + "&retention=1s")) {
      assertThatThrownBy(other::createConnection).hasMessageContaining("same options");
    }
    DunlinConnectionFactory same = new DunlinConnectionFactory(url("sender"));
    Connection connection = same.createConnection();
    same.close();
    assertThat(outcome(connection::start)).isEqualTo(IllegalStateException.class);
    assertThat(outcome(same::createConnection)).isEqualTo(IllegalStateException.class);
    assertThat(carried(out.createTextMessage("still up")).getText()).isEqualTo("still up");
  }

  @Test
  void nothingIsLostByClosingAtOnce() throws JMSException {
    MessageConsumer consumer = in.createConsumer(topic);
    for (String text : List.of("first start", "second start")) {
      try (DunlinConnectionFactory brief = new DunlinConnectionFactory(url("brief"))) {
        for (int i = 0; i < 3; i++) {
          try (JMSContext context = brief.createContext()) {
            context.createProducer().send(topic, text + i);
          }
        }
      }
      assertThat(texts(consumer, 3)).containsExactly(text + 0, text + 1, text + 2);
    }
  }

  @Test
  void section6_1_1_credentialsAreCheckedIfTheFactoryHasAny() throws JMSException {
    SENDERS.createConnection("any", "thing").close();
    try (DunlinConnectionFactory factory =
        new DunlinConnectionFactory(url("sender") + "&user=ann&password=a%26b+c")) {
      try (JMSContext context = factory.createContext("ann", "a&b+c")) {
        context.createProducer().send(queue, "admitted");
      }
      assertThat(texts(in.createConsumer(queue), 1)).containsExactly("admitted");
      factory.createConnection().close();
      assertThat(outcome(() -> factory.createConnection("ann", null)))
          .isEqualTo(JMSSecurityException.class);
      assertThat(outcome(() -> factory.createContext("bob", "a&b+c")))
          .isEqualTo(JMSSecurityRuntimeException.class);
      assertThat(factory.toString()).contains("ann").doesNotContain("password");
    }
  }

  @Test
  void section6_1_2_aFactorysClientIdIsFixedAndHasOneUser() throws JMSException {
    try (DunlinConnectionFactory factory = new DunlinConnectionFactory(url("sender"))) {
      factory.setClientID("rover");
      try (Connection connection = factory.createConnection()) {
        assertThat(connection.getClientID()).isEqualTo("rover");
        assertThat(outcome(() -> connection.setClientID("other")))
            .isEqualTo(IllegalStateException.class);
        assertThat(outcome(factory::createConnection)).isEqualTo(InvalidClientIDException.class);
      }
      factory.createConnection().close();
    }
  }

  @Test
  void metaDataNamesTheVersions() throws JMSException {
    ConnectionMetaData data = sending.getMetaData();
    assertThat(data.getJMSVersion()).isEqualTo("3.1");
    assertThat(data.getProviderVersion())
        .startsWith(data.getProviderMajorVersion() + "." + data.getProviderMinorVersion() + ".");
  }
}
