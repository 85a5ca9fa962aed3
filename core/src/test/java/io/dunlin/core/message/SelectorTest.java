package io.dunlin.core.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.dunlin.core.wire.WireWriter;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorTest {
  private static final Envelope MESSAGE = sample();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TRUE",
        "yes",
        "not no",
        "yes = true",
        "yes <> no",
        "(i > 1) = yes",
        "i = 7",
        "i = 7.0",
        "i = 7.",
        "i = .7e1",
        "i = 0x7",
        "i + 1 = 010",
        "i = 0b111",
        "i = 7L",
        "1_000 = 1E3",
        "0x1p3 = 8",
        "0xe+1 = 15",
        "-9223372036854775808 < 0",
        "i / 2 = 3",
        "i / 2.0 = 3.5",
        "f = 1.5f",
        "tenth = 0.1f",
        "tenth <> 0.1",
        "1 + 2 * 3 = 7",
        "(1 + 2) * 3 = 9",
        "8 - 2 - 1 = 5",
        "8 / 4 / 2 = 1",
        "-i = - 7",
        "- -i = +i",
        "b * b = 10000",
        "most + most = -2",
        "most + 1 > most",
        "big > 9007199254740992",
        "nan <> nan",
        "f / 0 > 1e308",
        "s = 'it''s'",
        "s <> 'It''s'",
        "'' <> s",
        "$_\u00e9 = 1",
        "i between 7 and 7",
        "i NOT BETWEEN 8 AND 9",
        "i BETWEEN 1 AND 9 AND yes",
        "i NOT BETWEEN 8 AND x",
        "s IN ('a', 'it''s')",
        "s NOT IN ('a')",
        "s LIKE 'i%'",
        "s LIKE 'i_''s'",
        "s LIKE '%%s%'",
        "s NOT LIKE 'i_s'",
        "under LIKE '\\_%' ESCAPE '\\'",
        "under LIKE '__%%' ESCAPE '%'",
        "emoji LIKE 'a_b'",
        "x IS NULL",
        "nothing IS NULL",
        "I IS NULL",
        "i IS NOT NULL",
        "x = 1 OR yes",
        "yes OR no AND no",
        "NOT i = 8",
        "i\t=\r\n7\f",
        "JMSPriority = 6",
        "JMSDeliveryMode = 'PERSISTENT'",
        "JMSType = 'car'",
        "JMSTimestamp = 1000",
        "JMSMessageID = 'ID:000000000000002a-1'",
        "JMSCorrelationID IS NULL"
      })
  void isTrue(String selector) {
    assertThat(truthOf(selector)).isEqualTo("true");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "no",
        "s <> 2",
        "s = 2",
        "digits > 1",
        "digits + 1 > 1",
        "i <> '7'",
        "yes <> 1",
        "s >= s",
        "nan = nan",
        "nan < 1",
        "x = 1 AND no",
        "i IN ('7')",
        "i LIKE '7'",
        "s LIKE 'it'",
        "s NOT BETWEEN 1 AND 2",
        "s LIKE 'i.%'",
        "s LIKE ''"
      })
  void isFalse(String selector) {
    assertThat(truthOf(selector)).isEqualTo("false");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x",
        "x = y",
        "x <> 1",
        "x + 1 > 0",
        "-x < 0",
        "x = 1 AND yes",
        "x = 1 OR no",
        "i / 0 = 1",
        "x IN ('a')",
        "x NOT IN ('a')",
        "x LIKE '%'",
        "x NOT LIKE 'a'",
        "x BETWEEN 1 AND 2",
        "s"
      })
  void isUnknown(String selector) {
    assertThat(truthOf(selector)).isEqualTo("unknown");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          i % 2 = 1              | 3  | unexpected '%'
          i = 1 -- note          | 7  | comments
          i = 1 /* note */       | 7  | comments
          i != 1                 | 3  | <>
          s = "a"                | 5  | single quotes
          s = 'a                 | 5  | closing quote
          i =                    | 4  | found the end
          (i = 1                 | 7  | expected ')'
          i = 1 i                | 7  | an operator
          1 < i < 9              | 7  | AND
          i + 1                  | 1  | a condition
          s > 'a'                | 5  | a number
          TRUE = 0               | 8  | a condition
          i = NULL               | 5  | IS NULL
          escape = 1             | 1  | a name
          i IN (1)               | 7  | single quotes
          s IN ()                | 7  | single quotes
          i NOT 1                | 7  | BETWEEN
          i + 1 IS NULL          | 1  | a name
          s LIKE 'a' ESCAPE 'ab' | 19 | one character
          s LIKE 'a!' ESCAPE '!' | 8  | escape character
          i = 9223372036854775808| 5  | fits a long
          i = 1e999              | 5  | fits a long
          i = 09                 | 5  | fits a long
          i = 1_                 | 5  | fits a long
          JMSExpiration > 0      | 1  | property
          """)
  void aFaultIsNamedWithItsPosition(String selector, int position, String hint) {
    SelectorException fault =
        catchThrowableOfType(SelectorException.class, () -> Selector.parse(selector));
    assertThat(fault).hasMessageContaining(hint);
    assertThat(fault.position()).isEqualTo(position);
  }

  @Test
  void aBlankSelectorMatchesEverything() {
    assertThat(Selector.parse(" ").matches(MESSAGE, 0)).isTrue();
  }

  @Test
  void nestingIsLimitedButLengthIsNot() {
    int most = Selector.MAX_DEPTH;
    assertThat(Selector.parse("(".repeat(most) + "yes" + ")".repeat(most)).matches(MESSAGE, 0))
        .isTrue();
    for (String opener : List.of("(", "NOT ", "- ")) {
      assertThatThrownBy(() -> Selector.parse(opener.repeat(100_000) + "i"))
          .hasMessageContaining("nested");
    }
    assertThat(truthOf("no OR ".repeat(50_000) + "yes")).isEqualTo("true");
    assertThat(truthOf("1 + ".repeat(50_000) + "i = 50007")).isEqualTo("true");
  }

  @Test
  void likeDoesNotBacktrack() {
    Envelope message = with(Map.of("s", "a".repeat(200_000)));
    assertThat(Selector.parse("s LIKE '" + "%a".repeat(200) + "b'").matches(message, 0)).isFalse();
    assertThat(Selector.parse("s LIKE '" + "%a_".repeat(200) + "'").matches(message, 0)).isTrue();
  }

  @Test
  void likeAgreesWithRegularExpressions() {
    for (int seed = 0; seed < 3000; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      // The shared prefix moves the rest of the pattern across a word of the state.
      String prefix = "a".repeat(random.nextInt(2) * random.nextInt(55, 66));
      String pattern = prefix + draw(random, "ab%_", 6);
      String text = prefix + draw(random, "ab", 7);
      assertThat(Selector.parse("s LIKE '" + pattern + "'").matches(with(Map.of("s", text)), 0))
          .as("seed %d: %s LIKE %s", seed, text, pattern)
          .isEqualTo(text.matches(pattern.replace("%", ".*").replace('_', '.')));
    }
  }

  @Test
  void anyTextIsParsedOrRefused() {
    String[] words =
        "i s x 1 .5 0x 'a' ' ( ) , + - * / = <> < NOT AND OR IN LIKE IS NULL".split(" ", -1);
    int parsed = 0;
    for (int seed = 0; seed < 20_000; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      StringBuilder text = new StringBuilder();
      for (int left = random.nextInt(1, 7); left > 0; left--) {
        text.append(words[random.nextInt(words.length)]).append(random.nextInt(4) > 0 ? " " : "");
      }
      try {
        Selector.parse(text.toString()).matches(MESSAGE, 0);
        parsed++;
      } catch (SelectorException refusal) {
        assertThat(refusal.position()).as("seed %d", seed).isBetween(1, text.length() + 1);
      }
    }
    assertThat(parsed).isGreaterThan(100);
  }

  private static String truthOf(String selector) {
    if (Selector.parse(selector).matches(MESSAGE, 6)) {
      return "true";
    }
    return Selector.parse("NOT (" + selector + ")").matches(MESSAGE, 6) ? "false" : "unknown";
  }

  private static String draw(SplittableRandom random, String alphabet, int most) {
    StringBuilder text = new StringBuilder();
    for (int left = random.nextInt(most + 1); left > 0; left--) {
      text.append(alphabet.charAt(random.nextInt(alphabet.length())));
    }
    return text.toString();
  }

  private static Envelope sample() {
    Map<String, Object> values = new TreeMap<>();
    values.putAll(Map.of("yes", true, "no", false, "i", 7, "b", (byte) 100, "$_\u00e9", 1));
    values.putAll(Map.of("most", Integer.MAX_VALUE, "big", 9007199254740993L));
    values.putAll(Map.of("f", 1.5f, "tenth", 0.1f, "nan", Double.NaN));
    values.putAll(Map.of("s", "it's", "digits", "2", "under", "_a%", "emoji", "a\ud83d\udc26b"));
    values.put("nothing", null);
    return with(values);
  }

  private static Envelope with(Map<String, Object> properties) {
    return Envelope.decode(
        new EnvelopeWriter()
            .begin(Envelope.Kind.NONE)
            .persistent()
            .id(42, 1)
            .timestamp(1000)
            .header(Header.TYPE, "car")
            .properties(properties)
            .writeTo(new WireWriter())
            .toByteArray());
  }
}
