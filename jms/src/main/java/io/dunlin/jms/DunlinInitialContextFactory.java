package io.dunlin.jms;

import io.dunlin.jms.internal.NamingContext;
import io.dunlin.jms.internal.destination.Destinations;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import java.util.Hashtable;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import javax.naming.ConfigurationException;
import javax.naming.Context;
import javax.naming.Name;
import javax.naming.NamingException;
import javax.naming.Reference;
import javax.naming.spi.InitialContextFactory;
import javax.naming.spi.ObjectFactory;
import org.jspecify.annotations.Nullable;

/**
 * JNDI for Dunlin. It binds the entries {@code connectionFactory.NAME=url}, {@code topic.NAME=name}
 * and {@code queue.NAME=name} of its environment. {@code ConnectionFactory} is bound too, unless
 * given, to the provider URL or else the default mesh.
 *
 * <p>It also rebuilds the factories and destinations that another directory stored as references.
 */
public final class DunlinInitialContextFactory implements InitialContextFactory, ObjectFactory {
  static final String FACTORY = "connectionFactory";

  private static final String DEFAULT_FACTORY = "ConnectionFactory";

  @Override
  public Context getInitialContext(@Nullable Hashtable<?, ?> given) throws NamingException {
    Map<String, Object> environment = new TreeMap<>();
    if (given instanceof Properties properties) {
      properties
          .stringPropertyNames()
          .forEach(key -> environment.put(key, properties.getProperty(key)));
    }
    if (given != null) {
      given.forEach((key, value) -> environment.put(key.toString(), value));
    }
    Map<String, Object> bindings = new TreeMap<>();
    for (Map.Entry<String, Object> entry : environment.entrySet()) {
      String[] key = entry.getKey().split("\\.", 2);
      Object bound = key.length == 2 ? create(key[0], entry.getValue(), entry.getKey()) : null;
      if (bound != null) {
        bindings.put(key[1], bound);
      }
    }
    if (!bindings.containsKey(DEFAULT_FACTORY)) {
      Object url = environment.get(Context.PROVIDER_URL);
      bindings.put(
          DEFAULT_FACTORY,
          url == null ? new DunlinConnectionFactory() : create(FACTORY, url, Context.PROVIDER_URL));
    }
    return new NamingContext(bindings, environment);
  }

  @Override
  public @Nullable Object getObjectInstance(
      @Nullable Object stored,
      @Nullable Name name,
      @Nullable Context context,
      @Nullable Hashtable<?, ?> environment)
      throws NamingException {
    return stored instanceof Reference reference && reference.size() == 1
        ? create(reference.get(0).getType(), reference.get(0).getContent(), String.valueOf(name))
        : null;
  }

  private static @Nullable Object create(String kind, Object value, String key)
      throws ConfigurationException {
    // A properties file keeps the spaces that end a line.
    String text = value.toString().strip();
    try {
      return switch (kind.toLowerCase(Locale.ROOT)) {
        case "connectionfactory" -> new DunlinConnectionFactory(text);
        case "topic" -> Destinations.topic(Destinations.requireName(text));
        case "queue" -> Destinations.queue(Destinations.requireName(text));
        default -> null;
      };
    } catch (JMSException | JMSRuntimeException e) {
      ConfigurationException failure = new ConfigurationException(key + ": " + e.getMessage());
      failure.setRootCause(e);
      throw failure;
    }
  }
}
