package io.dunlin.bench.queues;

import jakarta.jms.Connection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A JMS provider under measurement. */
interface Provider {
  List<Provider> ALL = List.of(new DunlinProvider(), new ArtemisProvider());

  /**
   * One process's place in a trial. The producer starts first.
   *
   * @param folder on the disk, and shared by both processes
   */
  record Place(
      boolean isProducer,
      String interfaceName,
      String producerAddress,
      Path folder,
      Map<String, String> settings) {}

  static Provider named(String name) {
    return ALL.stream()
        .filter(provider -> provider.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("unknown system '" + name + "': dunlin or artemis"));
  }

  String name();

  /** Where this load departs from the provider's defaults. */
  Map<String, String> settings(Load load);

  /** What it starts lasts until the process ends. */
  Connection connect(Place place) throws Exception;

  /** Whether producers make message ids and timestamps, which a provider may be spared. */
  boolean stampsMessages();

  /** The mode of a consumer's session, unless it is transacted. */
  int acknowledgeMode();
}
