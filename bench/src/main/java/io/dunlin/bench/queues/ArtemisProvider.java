package io.dunlin.bench.queues;

import io.dunlin.bench.systems.Artemis;
import io.dunlin.bench.systems.Queries;
import jakarta.jms.Connection;
import jakarta.jms.Session;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;

/**
 * Artemis with a syncing broker inside the producer, where Dunlin too keeps its messages. Settings
 * under {@code client.} are parameters of the clients' URLs; the rest are broker properties.
 */
record ArtemisProvider() implements Provider {
  private static final String CLIENT = "client.";

  @Override
  public String name() {
    return Artemis.NAME;
  }

  @Override
  public Map<String, String> settings(Load load) {
    Map<String, String> settings = new TreeMap<>();
    settings.put("journalType", "NIO");
    // A lone sender has nobody to share a sync with, so it gets no buffer to wait in.
    boolean alone = load.kind() == Load.Kind.SEND && load.threads() == 1;
    settings.put("journalBufferTimeout_NIO", alone ? "0" : "100000");
    settings.put("journalFileSize", "" + (32 << 20));
    settings.put("journalMinFiles", "4");
    settings.put("client.minLargeMessageSize", "2000000000");
    settings.put("client.consumerWindowSize", "" + (8 << 20));
    settings.put("client.producerWindowSize", "" + (1 << 20));
    if (load.kind() == Load.Kind.NONPERSISTENT) {
      settings.put("client.preAcknowledge", "true");
    }
    return settings;
  }

  @Override
  public Connection connect(Place place) throws Exception {
    Map<String, String> client = new TreeMap<>();
    Properties broker = new Properties();
    place
        .settings()
        .forEach(
            (key, value) -> {
              if (key.startsWith(CLIENT)) {
                client.put(key.substring(CLIENT.length()), value);
              } else {
                broker.setProperty(key, value);
              }
            });
    String tcp = "tcp://" + place.producerAddress() + ":61616?";
    String inProcess = "vm://0?";
    if (place.isProducer()) {
      ConfigurationImpl configuration = new ConfigurationImpl();
      configuration
          .setSecurityEnabled(false)
          .setJMXManagementEnabled(false)
          .addAcceptorConfiguration("tcp", tcp + "directDeliver=false")
          .addAcceptorConfiguration("vm", inProcess)
          .setBrokerInstance(place.folder().toFile());
      configuration.parsePrefixedProperties(broker, null);
      System.err.printf(
          "In effect: %s journal, buffer timeout %d ns, datasync %s; %s%n",
          configuration.getJournalType(),
          configuration.getJournalBufferTimeout_NIO(),
          configuration.isJournalDatasync(),
          configuration.getStatus());
      new EmbeddedActiveMQ().setConfiguration(configuration).start();
    }
    return new ActiveMQConnectionFactory(
            (place.isProducer() ? inProcess : tcp) + Queries.join(client, "&"))
        .createConnection();
  }

  @Override
  public boolean stampsMessages() {
    return false;
  }

  /** It batches acknowledgements, as Dunlin does in either automatic mode. */
  @Override
  public int acknowledgeMode() {
    return Session.DUPS_OK_ACKNOWLEDGE;
  }
}
