package io.dunlin.sim.swarm;

import io.dunlin.core.Engine;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Counts the core's objects that an engine keeps alive, by class. */
final class Census {
  private Census() {}

  static Map<String, Integer> of(Engine engine) {
    Map<String, Integer> counts = new TreeMap<>();
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Object> found = new ArrayList<>(List.of(engine));
    while (!found.isEmpty()) {
      Object next = found.remove(found.size() - 1);
      if (next == null || !seen.add(next)) {
        continue;
      }
      if (next instanceof Collection<?> items) {
        found.addAll(items);
      } else if (next instanceof Map<?, ?> map) {
        found.addAll(map.keySet());
        found.addAll(map.values());
      } else if (next instanceof Object[] items) {
        found.addAll(Arrays.asList(items));
      } else if (isCore(next.getClass())) {
        counts.merge(next.getClass().getSimpleName(), 1, Integer::sum);
        addFields(next, found);
      }
    }
    return counts;
  }

  private static boolean isCore(Class<?> type) {
    return type.getName().startsWith(Engine.class.getPackageName());
  }

  private static void addFields(Object owner, List<Object> found) {
    for (Class<?> type = owner.getClass(); isCore(type); type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
          field.setAccessible(true);
          try {
            found.add(field.get(owner));
          } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
          }
        }
      }
    }
  }
}
