package io.dunlin.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the seeds and the findings in {@code fuzz/inputs}, with no instrumentation. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InputsTest {
  static List<Path> inputs() throws IOException {
    try (Stream<Path> paths = Files.walk(Path.of("inputs"))) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("inputs")
  void breaksNothing(Path input) throws IOException {
    String target = input.getParent().getFileName().toString().toUpperCase(Locale.ROOT);
    Target.valueOf(target).test(Files.readAllBytes(input));
  }

  /** Only what the story sends can be edited. Which rare types it sends depends on timing. */
  @Test
  void theStoryUsesMostTypesOfFrameAndLetter() {
    assertThat(NetworkTargets.frames(new byte[0]).typesMet())
        .hasSizeGreaterThan(NetworkTargets.FRAMES.size() * 2 / 3);
    assertThat(NetworkTargets.letters(new byte[0]).typesMet())
        .hasSizeGreaterThan(NetworkTargets.LETTERS.size() * 2 / 3);
  }
}
