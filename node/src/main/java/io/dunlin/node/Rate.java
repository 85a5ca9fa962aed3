package io.dunlin.node;

import io.dunlin.core.link.RateCap;

/**
 * One value of the option {@code rate}.
 *
 * @param target an {@code interface} or a {@code peer}, or empty for each that has no rate of its
 *     own
 */
public record Rate(String target, long bitsPerSecond) {
  /** Reads {@code 2Mbit}, {@code wlan0=2Mbit} or {@code base:7000=64kbit}. */
  static Rate parse(String text) {
    int equals = text.lastIndexOf('=');
    long bitsPerSecond = Units.parseRate(text.substring(equals + 1));
    if (bitsPerSecond < RateCap.LEAST_BITS_PER_SECOND) {
      throw new UsageException(Text.quote(text) + " is too slow; give at least 8kbit");
    }
    return new Rate(text.substring(0, Math.max(equals, 0)).strip(), bitsPerSecond);
  }

  @Override
  public String toString() {
    return (target.isEmpty() ? "" : target + "=") + bitsPerSecond + "bit";
  }
}
