package io.dunlin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineReaderTest {
  private static final int LIMIT = 1 << 20;

  @Test
  void linesAreTheSameHoweverTheyWereSaved() throws IOException {
    for (String text : List.of("a\n\né\n", "a\r\n\r\né\r\n", "a\n\né", "\uFEFFa\r\n\né")) {
      assertThat(lines(text)).containsExactly("a", "", "é");
    }
    assertThat(lines("")).isEmpty();
    assertThat(lines("\uFEFF")).isEmpty();
    assertThat(lines(" a\rb\t\n\uFEFF\n")).containsExactly(" a\rb\t", "\uFEFF");
  }

  @Test
  void anySplitOfTheInputGivesTheSameLines() throws IOException {
    for (int seed = 0; seed < 30; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      List<String> expected = new ArrayList<>();
      StringBuilder text = new StringBuilder();
      for (int line = 0; line < 40; line++) {
        String unit = List.of("x", "é", "€", "🐦").get(random.nextInt(4));
        expected.add(unit.repeat(random.nextInt(1 << random.nextInt(17))));
        text.append(expected.get(line)).append(random.nextBoolean() ? "\n" : "\r\n");
      }
      InputStream trickle =
          new ByteArrayInputStream(text.toString().getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
              int most = 1 + random.nextInt(1 << random.nextInt(17));
              return super.read(into, offset, Math.min(length, most));
            }
          };
      assertThat(lines(trickle).equals(expected)).as("seed %d", seed).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"e9", "c0af", "eda080", "f4908080", "e282", "e2820a"})
  void invalidUtf8NamesItsLine(String hex) {
    InputStream in = new ByteArrayInputStream(HexFormat.of().parseHex("610a62" + hex));
    assertThatThrownBy(() -> lines(in)).hasMessageContaining("line 2 is not UTF-8 (at byte 2)");
  }

  @Test
  void theLimitIsExact() throws IOException {
    String longest = "x".repeat(LIMIT);
    assertThat(lines("\uFEFF" + longest + "\r\n" + longest).equals(List.of(longest, longest)))
        .isTrue();
    assertThatThrownBy(() -> lines("a\n" + longest + "x\n")).hasMessageContaining("line 2 is over");
  }

  @Test
  void anOversizedLineIsNotReadToItsEnd() {
    ByteArrayInputStream in = new ByteArrayInputStream(new byte[4 * LIMIT]);
    assertThatThrownBy(() -> lines(in)).hasMessageContaining("limit of 1 MiB");
    assertThat(in.available()).isGreaterThan(2 * LIMIT);
  }

  private static List<String> lines(String text) throws IOException {
    return lines(new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  private static List<String> lines(InputStream in) throws IOException {
    List<String> lines = new ArrayList<>();
    LineReader reader = new LineReader(in, LIMIT);
    while (reader.next()) {
      lines.add(new String(reader.array(), reader.offset(), reader.length(), UTF_8));
    }
    return lines;
  }
}
