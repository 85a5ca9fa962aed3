package io.dunlin.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Topic;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.naming.ConfigurationException;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NameNotFoundException;
import javax.naming.NamingException;
import javax.naming.OperationNotSupportedException;
import javax.naming.Referenceable;
import javax.naming.spi.NamingManager;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"BanJNDI", "BanSerializableRead"}) // Only of what the test itself made.
class JndiTest extends TwoNodes {
  @Test
  void namesComeFromTheEnvironment() throws Exception {
    Context context =
        context(
            Map.of(
                "connectionFactory.fleet",
                url("sender"),
                "topic.a.b",
                topic + " ",
                "queue.jobs",
                "q"));
    assertThat(context.lookup("jobs")).isEqualTo(out.createQueue("q"));
    assertThat(context.lookup("dynamicTopics/x/y")).isEqualTo(out.createTopic("x/y"));
    assertThat(context.lookup("dynamicQueues/x/y")).isEqualTo(out.createQueue("x/y"));
    assertThat(context.lookup("ConnectionFactory")).isInstanceOf(ConnectionFactory.class);
    assertThat(outcome(() -> context.lookup("absent"))).isEqualTo(NameNotFoundException.class);
    assertThat(outcome(() -> context.bind("a", topic)))
        .isEqualTo(OperationNotSupportedException.class);

    MessageConsumer consumer = in.createConsumer(topic);
    try (DunlinConnectionFactory factory = (DunlinConnectionFactory) context.lookup("fleet")) {
      factory.createContext().createProducer().send((Topic) context.lookup("a.b"), "found");
    }
    assertThat(texts(consumer, 1)).containsExactly("found");
    context.close();
  }

  @Test
  void aBadEntryIsNamed() {
    assertThatThrownBy(() -> context(Map.of("connectionFactory.fleet", "tcp://host")))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContaining("connectionFactory.fleet");
  }

  @Test
  void administeredObjectsCanBeStored() throws Exception {
    assertThat(stored(topic)).containsOnly(topic);
    assertThat(stored(queue)).containsOnly(queue);
    for (Object copy : stored(new DunlinConnectionFactory(url("sender") + "&password=a b"))) {
      try (DunlinConnectionFactory factory = (DunlinConnectionFactory) copy) {
        factory.createConnection("ann", "a b").close();
        assertThat(outcome(() -> factory.createConnection("ann", "ab")))
            .isEqualTo(JMSSecurityException.class);
      }
    }
  }

  /** The object after a trip as a reference, and after one as bytes. */
  private static List<Object> stored(Object object) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream stream = new ObjectOutputStream(bytes)) {
      stream.writeObject(object);
    }
    return List.of(
        NamingManager.getObjectInstance(((Referenceable) object).getReference(), null, null, null),
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject());
  }

  private static Context context(Map<String, String> entries) throws NamingException {
    Properties environment = new Properties();
    environment.setProperty(
        Context.INITIAL_CONTEXT_FACTORY, DunlinInitialContextFactory.class.getName());
    entries.forEach(environment::setProperty);
    return new InitialContext(environment);
  }
}
