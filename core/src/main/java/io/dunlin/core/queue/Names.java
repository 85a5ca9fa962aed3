package io.dunlin.core.queue;

import io.dunlin.core.base.Fingerprint;
import io.dunlin.core.stream.Topics;
import io.dunlin.core.wire.NodeId;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of queues, those that stand for subscriptions included. */
public final class Names {
  /** Starts the name of a temporary queue or topic. */
  public static final String TEMPORARY = "$temp/";

  private static final String DEAD_LETTERS = "DLQ.";
  private static final String EXCLUSIVE = Topics.RESERVED + "durable/";
  private static final String SHARED = Topics.RESERVED + "shared/";
  private static final Pattern CREATOR = Pattern.compile("\\$temp/([0-9a-f]{16})/.*");

  private Names() {}

  /** Throws {@link IllegalArgumentException} unless an application may use this queue. */
  public static void checkQueue(String queue) {
    // The prefix does not count toward the length, so that every queue can have dead letters.
    boolean prefixed = isDeadLetters(queue) && queue.length() > DEAD_LETTERS.length();
    Topics.checkLiteral("queue", prefixed ? queue.substring(DEAD_LETTERS.length()) : queue);
    Topics.checkNotReserved(queue);
    if (isTemporary(queue) && creatorOf(queue) == null) {
      throw new IllegalArgumentException(
          "names that start with " + TEMPORARY + " are for temporary queues; choose another");
    }
  }

  static boolean isDeadLetters(String queue) {
    return queue.startsWith(DEAD_LETTERS);
  }

  static String deadLettersOf(String destination) {
    return DEAD_LETTERS + (isTemporary(destination) ? "temporary" : destination);
  }

  static boolean isTemporary(String destination) {
    return destination.startsWith(TEMPORARY);
  }

  static String temporary(NodeId creator, long number) {
    return TEMPORARY + creator + "/" + number;
  }

  static @Nullable NodeId creatorOf(String queue) {
    Matcher matcher = CREATOR.matcher(queue);
    return matcher.matches() ? new NodeId(HexFormat.fromHexDigitsToLong(matcher.group(1))) : null;
  }

  /** Any change to a subscription gives it another queue. */
  static String queueOf(SubscriptionSpec spec) {
    SubscriptionName name = spec.name();
    StringBuilder text = new StringBuilder(name.durable() ? "D" : "N");
    text.append(spec.noLocal() ? 'X' : 'L');
    for (String part :
        new String[] {name.clientId(), name.name(), spec.pattern(), spec.selector()}) {
      text.append(part.length()).append(':').append(part);
    }
    return (spec.shared() ? SHARED : EXCLUSIVE) + Fingerprint.hex(text.toString());
  }

  static boolean isSubscription(String queue) {
    return queue.startsWith(Topics.RESERVED);
  }

  /**
   * Whether it stands for an unshared subscription, whose messages are copied and not leased out.
   */
  static boolean isExclusive(String queue) {
    return queue.startsWith(EXCLUSIVE);
  }

  /** What a node that holds this queue's messages advertises. */
  static String advertOf(String queue) {
    return "$queue:".concat(Fingerprint.hex(queue));
  }
}
