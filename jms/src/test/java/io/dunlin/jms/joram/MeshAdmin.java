package io.dunlin.jms.joram;

import io.dunlin.jms.DunlinConnectionFactory;
import io.dunlin.jms.DunlinInitialContextFactory;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.TopicConnectionFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.objectweb.jtests.jms.admin.Admin;

/**
 * Sets Dunlin up for one test of the JORAM suite, which makes an instance by reflection. Each test
 * gets destinations that no other has used, which stands in for deleting them.
 */
public final class MeshAdmin implements Admin {
  /** The nodes of the run under way. If there are several, no two connections of a test share. */
  static volatile List<DunlinConnectionFactory> nodes = List.of();

  private final Set<String> factoryNames = new HashSet<>();
  private final Properties environment = new Properties();
  private final List<Connection> connections = new ArrayList<>();
  private final String suffix = "-" + UUID.randomUUID();

  @Override
  public String getName() {
    return "Dunlin";
  }

  @Override
  @SuppressWarnings("BanJNDI") // Only of what the test itself bound.
  public Context createContext() throws NamingException {
    return new InitialContext(/* lazy= */ true) {
      @Override
      public Object lookup(String name) throws NamingException {
        return factoryNames.contains(name)
            ? factory()
            : new DunlinInitialContextFactory().getInitialContext(environment).lookup(name);
      }
    };
  }

  private Object factory() {
    return Proxy.newProxyInstance(
        getClass().getClassLoader(),
        new Class<?>[] {QueueConnectionFactory.class, TopicConnectionFactory.class},
        (proxy, method, arguments) -> connect(method, arguments));
  }

  private Connection connect(Method method, Object[] arguments) throws Throwable {
    DunlinConnectionFactory node = nodes.get(nodes.size() == 1 ? 0 : connections.size());
    try {
      Connection connection = (Connection) method.invoke(node, arguments);
      connections.add(connection);
      return connection;
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  @Override
  public void stop() throws JMSException {
    for (Connection connection : connections) {
      connection.close();
    }
  }

  @Override
  public void createConnectionFactory(String name) {
    factoryNames.add(name);
  }

  @Override
  public void deleteConnectionFactory(String name) {
    factoryNames.remove(name);
  }

  @Override
  public void createQueueConnectionFactory(String name) {
    factoryNames.add(name);
  }

  @Override
  public void deleteQueueConnectionFactory(String name) {
    factoryNames.remove(name);
  }

  @Override
  public void createTopicConnectionFactory(String name) {
    factoryNames.add(name);
  }

  @Override
  public void deleteTopicConnectionFactory(String name) {
    factoryNames.remove(name);
  }

  @Override
  public void createQueue(String name) {
    environment.setProperty("queue." + name, name + suffix);
  }

  @Override
  public void deleteQueue(String name) {
    environment.remove("queue." + name);
  }

  @Override
  public void createTopic(String name) {
    environment.setProperty("topic." + name, name + suffix);
  }

  @Override
  public void deleteTopic(String name) {
    environment.remove("topic." + name);
  }

  @Override
  public void start() {}

  @Override
  public void startServer() {}

  @Override
  public void stopServer() {}
}
