package io.dunlin.core.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.dunlin.core.Seeds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TopicsTest {
  @ParameterizedTest
  @CsvSource({
    "a/#, a, true",
    "a/#, a/b/c, true",
    "a/#, ab, false",
    "a/+, a, false",
    "a/+, a/, true",
    "a/+, a/b/c, false",
    "a/+/#, a/b, true",
    "+/+, /a, true",
    "+, /a, false",
    "'#', $sys, false",
    "+/b, $sys/b, false",
    "$sys/#, $sys/b, true",
    "a/+, a/$b, true",
    "a, A, false"
  })
  void followsTheRulesOfMqtt(String pattern, String topic, boolean matches) {
    assertThat(Topics.matches(pattern, topic)).isEqualTo(matches);
  }

  @Test
  void agreesWithMatchingLevelByLevel() {
    Seeds.forEach(
        50_000,
        random -> {
          String pattern = RandomNames.pattern(random);
          String topic = RandomNames.topic(random);
          Topics.checkPattern(pattern);
          Topics.checkTopic(topic);
          assertEquals(
              matchesByLevel(pattern, topic),
              Topics.matches(pattern, topic),
              pattern + " " + topic);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"a+", "+a", "a/++", "a/b+/c", "a#", "#/a", "a/#/", "##", "+#"})
  void refusesMisplacedWildcards(String pattern) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Topics.checkPattern(pattern))
        .withMessageContainingAll(pattern, "as in");
  }

  @Test
  void refusesBadNamesInOneLine() {
    assertRefused("", "empty");
    assertRefused("a\nb", "U+000A");
    assertRefused("a\0", "U+0000");
    assertRefused("a" + (char) 0x85, "control character");
    assertRefused("a" + (char) 0xd83d, "surrogate");
    assertRefused((char) 0xde00 + "a", "surrogate");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Topics.checkTopic("a/+"))
        .withMessageContaining("only a subscription");
  }

  @Test
  void countsLengthInUtf8() {
    String[] longest = {
      "a".repeat(255), "é".repeat(127) + "a", "€".repeat(85), "🐦".repeat(63) + "abc"
    };
    for (String name : longest) {
      Topics.checkTopic(name);
      assertRefused(name + "a", "255 bytes");
    }
  }

  private static void assertRefused(String name, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Topics.checkTopic(name))
        .withMessageContaining(cause)
        .withMessageNotContaining("\n");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Topics.checkPattern(name))
        .withMessageContaining(cause);
  }

  private static boolean matchesByLevel(String pattern, String topic) {
    String[] wanted = pattern.split("/", -1);
    String[] levels = topic.split("/", -1);
    if (topic.startsWith("$") && wanted[0].matches("[+#]")) {
      return false;
    }
    for (int i = 0; i < wanted.length; i++) {
      if (wanted[i].equals("#")) {
        return true;
      }
      if (i == levels.length || !(wanted[i].equals("+") || wanted[i].equals(levels[i]))) {
        return false;
      }
    }
    return wanted.length == levels.length;
  }
}
