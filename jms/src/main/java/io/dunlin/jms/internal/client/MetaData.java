package io.dunlin.jms.internal.client;

import io.dunlin.jms.internal.message.DunlinMessage;
import jakarta.jms.ConnectionMetaData;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import java.util.Properties;

/** The provider's name and version, which the build writes into a resource. */
final class MetaData implements ConnectionMetaData {
  static final MetaData INSTANCE = new MetaData();

  private final String version;

  private MetaData() {
    Properties provider = new Properties();
    try (InputStream in = MetaData.class.getResourceAsStream("provider.properties")) {
      provider.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    version = Objects.requireNonNull(provider.getProperty("version"));
  }

  @Override
  public String getJMSVersion() {
    return "3.1";
  }

  @Override
  public int getJMSMajorVersion() {
    return 3;
  }

  @Override
  public int getJMSMinorVersion() {
    return 1;
  }

  @Override
  public String getJMSProviderName() {
    return "Dunlin";
  }

  @Override
  public String getProviderVersion() {
    return version;
  }

  @Override
  public int getProviderMajorVersion() {
    return versionPart(0);
  }

  @Override
  public int getProviderMinorVersion() {
    return versionPart(1);
  }

  @Override
  public Enumeration<String> getJMSXPropertyNames() {
    return Collections.enumeration(
        List.of(DunlinMessage.DELIVERY_COUNT, "JMSXGroupID", "JMSXGroupSeq"));
  }

  private int versionPart(int index) {
    return Integer.parseInt(version.split("\\D", -1)[index]);
  }
}
