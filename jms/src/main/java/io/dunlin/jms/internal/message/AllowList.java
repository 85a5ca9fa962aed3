package io.dunlin.jms.internal.message;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** The classes that a received ObjectMessage may hold: the JDK's plain data, and named packages. */
public final class AllowList {
  private static final Set<String> VALUE_PACKAGES =
      Set.of("java.math", "java.time", "java.time.chrono");

  /** Each stands for its nested classes too. */
  private static final Map<String, Set<String>> CLASSES =
      Map.of(
          "java.lang",
          names(
              "Boolean Byte Character Double Enum Float Integer Long Number Object Short String"
                  + " StringBuffer StringBuilder Comparable CharSequence"),
          "java.io",
          names("Serializable"),
          "java.net",
          names("URI"),
          "java.sql",
          names("Date Time Timestamp"),
          "java.util",
          names(
              "AbstractMap ArrayDeque ArrayList Arrays BitSet CollSer Collections Currency Date"
                  + " EnumMap EnumSet HashMap HashSet Hashtable ImmutableCollections"
                  + " JumboEnumSet LinkedHashMap LinkedHashSet LinkedList List Locale Map"
                  + " Properties RegularEnumSet Set Stack TreeMap TreeSet UUID Vector"));

  private final List<String> packages;

  /** Each package stands for those below it too. */
  public AllowList(List<String> packages) {
    this.packages = List.copyOf(packages);
  }

  /** An array is judged by its elements. */
  boolean allows(Class<?> type) {
    if (type.isArray()) {
      return allows(type.getComponentType());
    }
    String home = type.getPackageName();
    if (type.isPrimitive() || VALUE_PACKAGES.contains(home)) {
      return true;
    }
    Set<String> plain = CLASSES.get(home);
    return (plain != null && plain.contains(type.getNestHost().getSimpleName()))
        || packages.stream().anyMatch(name -> (type.getName() + ".").startsWith(name + "."));
  }

  private static Set<String> names(String spaced) {
    return Set.of(spaced.split(" "));
  }
}
