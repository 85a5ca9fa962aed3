package io.dunlin.bench.systems;

import io.dunlin.bench.cases.Case;
import io.dunlin.bench.testbed.NativePart;
import java.util.Map;

/** Cyclone DDS, reliable and keeping all history. Its settings fill in its XML configuration. */
public record Cyclone() implements Contender {
  public static final String NAME = "Cyclone";
  private static final NativePart DRIVER =
      new NativePart("libcyclone-driver.so", "g++ cyclonedds-dev cyclonedds-tools");
  private static final String CONFIGURATION =
      """
      <CycloneDDS><Domain>
        <General>
          <Interfaces><NetworkInterface name="{interface}"/></Interfaces>
          <MaxMessageSize>{MaxMessageSize}</MaxMessageSize>
        </General>
        <Internal>
          <WriteBatch>{WriteBatch}</WriteBatch>
          <NackDelay>{NackDelay}</NackDelay>
          <HeartbeatInterval min="{Heartbeat}" minsched="{Heartbeat}">{Heartbeat}</HeartbeatInterval>
          <SocketReceiveBufferSize min="2MB"/>
          <Watermarks><WhcHigh>{WhcHigh}</WhcHigh></Watermarks>
        </Internal>
      </Domain></CycloneDDS>
      """;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public double warmUpSeconds(Case benchCase) {
    return 2;
  }

  @Override
  public Map<String, String> settings(Case benchCase) {
    boolean lossy = benchCase.network().lossy();
    return Map.of(
        "WriteBatch", "" + (benchCase.kind() == Case.Kind.THROUGHPUT),
        // A larger message is lost whenever one of its IP fragments is.
        "MaxMessageSize", lossy ? "1456B" : "65500B",
        "NackDelay", lossy ? "10ms" : "100ms",
        "Heartbeat", lossy ? "10ms" : "100ms",
        "WhcHigh", "1MB");
  }

  @Override
  public void prepare() {
    DRIVER.build();
  }

  @Override
  public Transport open(Seat seat) {
    String xml = CONFIGURATION.replace("{interface}", seat.interfaceName());
    for (Map.Entry<String, String> setting : seat.settings().entrySet()) {
      xml = xml.replace("{" + setting.getKey() + "}", setting.getValue());
    }
    return new NativeTransport(DRIVER, seat, Map.of("configuration", xml));
  }
}
