package io.dunlin.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MeshKeyTest {
  private static final String HEX =
      "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";
  private static final String LINE = "dunlin-key-1:" + HEX + "91267e8a";

  @TempDir Path folder;

  private byte[] read(String text) throws IOException {
    return MeshKey.read(Files.writeString(folder.resolve("copy.key"), text));
  }

  @Test
  void aNewKeyIsPrivateRandomAndNeverOverwritten() throws IOException {
    Path file = folder.resolve("mesh.key");
    MeshKey.generate(file);
    MeshKey.generate(folder.resolve("other.key"));
    byte[] key = MeshKey.read(file);

    assertThat(key).hasSize(32).isNotEqualTo(MeshKey.read(folder.resolve("other.key")));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThatThrownBy(() -> MeshKey.generate(file)).hasMessageContaining("already exists");
    assertThat(MeshKey.read(file)).isEqualTo(key);
  }

  @Test
  void aKeySurvivesEditorsAndPasting() throws IOException {
    for (String text :
        List.of(
            LINE,
            "\uFEFF" + LINE + "\r\n",
            "# Farm\r\n\r\n  " + LINE + "\u00a0\t# since May\n\n",
            LINE.toUpperCase(Locale.ROOT),
            LINE.substring(0, 40) + "\n  " + LINE.substring(40))) {
      assertThat(read(text)).as(text).isEqualTo(HexFormat.of().parseHex(HEX));
    }
  }

  @Test
  void aDamagedKeyIsNeverTakenForAnother() {
    for (String text :
        List.of(
            LINE.replace("0a0b", "0b0a"),
            LINE.substring(0, LINE.length() - 1),
            LINE.substring(0, LINE.length() - 2),
            LINE + "\n" + LINE)) {
      assertThatThrownBy(() -> read(text)).as(text).hasMessageContaining("damaged");
    }
  }

  @Test
  void aWrongFileSaysHowToMakeAKeyAndShowsNoneOfItself() {
    for (String text : List.of("", "hunter2", HEX)) {
      assertThatThrownBy(() -> read(text))
          .isInstanceOf(UsageException.class)
          .hasMessageContainingAll("not a Dunlin key", "dunlin keygen")
          .hasMessageNotContainingAny("hunter2", HEX);
    }
    assertThatThrownBy(() -> MeshKey.read(folder.resolve("none")))
        .hasMessageContainingAll("no such file", "dunlin keygen");
  }
}
