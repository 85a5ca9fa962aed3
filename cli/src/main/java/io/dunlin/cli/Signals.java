package io.dunlin.cli;

import io.dunlin.node.DunlinException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes this process's signals from the JVM, while any instance is open. SIGQUIT stays the JVM's.
 * It calls {@code sun.misc.Signal} by reflection, since javac's warning about it cannot be hidden.
 */
final class Signals implements AutoCloseable {
  private static final List<String> NAMES =
      List.of("HUP", "INT", "TERM", "USR1", "USR2", "WINCH", "TSTP");

  private static final List<Consumer<String>> LISTENERS = new CopyOnWriteArrayList<>();

  /** The handlers that were replaced, by name. It also guards changes. */
  private static final Map<String, Object> REPLACED = new LinkedHashMap<>();

  private final Consumer<String> listener;

  /** The listener gets each signal's name, without SIG, on a thread of its own. */
  Signals(Consumer<String> listener) {
    this.listener = listener;
    synchronized (REPLACED) {
      LISTENERS.add(listener);
      if (REPLACED.isEmpty()) {
        for (String name : NAMES) {
          Object replaced = handle(name, null);
          if (replaced != null) {
            REPLACED.put(name, replaced);
          }
        }
      }
    }
  }

  @Override
  public void close() {
    synchronized (REPLACED) {
      LISTENERS.remove(listener);
      if (LISTENERS.isEmpty()) {
        REPLACED.forEach(Signals::handle);
        REPLACED.clear();
      }
    }
  }

  /**
   * Sets a handler, or ours if null. Returns the former one, or null if the JVM keeps the signal.
   */
  private static @Nullable Object handle(String name, @Nullable Object handler) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      Method handle = signal.getMethod("handle", signal, handlerType);
      return handle.invoke(
          null,
          signal.getConstructor(String.class).newInstance(name),
          handler != null ? handler : ours(name, handlerType));
    } catch (InvocationTargetException keptByTheJvm) {
      return null;
    } catch (ReflectiveOperationException e) {
      throw new DunlinException(
          "this Java cannot pass signals on; add its jdk.unsupported module", e);
    }
  }

  private static Object ours(String name, Class<?> handlerType) {
    return Proxy.newProxyInstance(
        Signals.class.getClassLoader(),
        new Class<?>[] {handlerType},
        (proxy, method, arguments) -> {
          if (method.getDeclaringClass() == Object.class) {
            return method.invoke(name, arguments);
          }
          LISTENERS.forEach(each -> each.accept(name));
          return null;
        });
  }
}
