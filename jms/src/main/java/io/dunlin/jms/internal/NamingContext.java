package io.dunlin.jms.internal;

import io.dunlin.jms.internal.destination.Destinations;
import java.util.Hashtable;
import java.util.Map;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.Name;
import javax.naming.NameNotFoundException;
import javax.naming.NamingException;
import javax.naming.OperationNotSupportedException;

/**
 * A flat, read-only JNDI context. {@link InitialContext} sends whatever is not a lookup to the
 * methods at the end, which refuse it.
 */
public final class NamingContext extends InitialContext {
  private static final String DYNAMIC_TOPICS = "dynamicTopics/";
  private static final String DYNAMIC_QUEUES = "dynamicQueues/";

  private final Map<String, Object> bindings;
  private final Map<String, Object> environment;

  public NamingContext(Map<String, Object> bindings, Map<String, Object> environment)
      throws NamingException {
    super(/* lazy= */ true);
    this.bindings = bindings;
    this.environment = environment;
  }

  @Override
  public Object lookup(String name) throws NamingException {
    return find(name);
  }

  @Override
  public Object lookup(Name name) throws NamingException {
    return find(name.toString());
  }

  private Object find(String name) throws NamingException {
    Object bound = name.isEmpty() ? this : bindings.get(name);
    if (bound != null) {
      return bound;
    }
    if (name.startsWith(DYNAMIC_TOPICS)) {
      return Destinations.topic(name.substring(DYNAMIC_TOPICS.length()));
    }
    if (name.startsWith(DYNAMIC_QUEUES)) {
      return Destinations.queue(name.substring(DYNAMIC_QUEUES.length()));
    }
    throw new NameNotFoundException(
        "nothing is bound to '"
            + name
            + "'; add queue."
            + name
            + "=NAME or topic."
            + name
            + "=NAME, or use one of "
            + bindings.keySet());
  }

  @Override
  @SuppressWarnings("JdkObsolete") // As the interface declares it.
  public Hashtable<?, ?> getEnvironment() {
    return new Hashtable<>(environment);
  }

  @Override
  public String getNameInNamespace() {
    return "";
  }

  @Override
  protected Context getURLOrDefaultInitCtx(String name) throws NamingException {
    return getDefaultInitCtx();
  }

  @Override
  protected Context getURLOrDefaultInitCtx(Name name) throws NamingException {
    return getDefaultInitCtx();
  }

  @Override
  protected Context getDefaultInitCtx() throws NamingException {
    throw new OperationNotSupportedException(
        "this context only looks names up; bind them in jndi.properties");
  }
}
