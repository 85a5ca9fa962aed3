package io.dunlin.core.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;

/** The expected values are test cases 1 to 3 of RFC 5869, appendix A. */
class HkdfTest {
  private static final HexFormat HEX = HexFormat.of();
  private static final byte[] KEY = HEX.parseHex("0b".repeat(22));
  private static final byte[] NONE = {};

  @Test
  void basicCase() {
    assertThat(HEX.formatHex(Hkdf.derive(counting(0, 13), KEY, counting(0xf0, 10), 42)))
        .isEqualTo(
            "3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c5db02d56ecc4c5bf34007208d5b887185865");
  }

  @Test
  void longInputsAndOutput() {
    byte[] output = Hkdf.derive(counting(0x60, 80), counting(0, 80), counting(0xb0, 80), 82);
    assertThat(HEX.formatHex(output))
        .isEqualTo(
            "b11e398dc80327a1c8e7f78c596a49344f012eda2d4efad8a050cc4c19afa97c"
                + "59045a99cac7827271cb41c65e590e09da3275600c2f09b8367793a9aca3db71"
                + "cc30c58179ec3e87c14c01d5c1f3434f1d87");
  }

  @Test
  void emptySaltAndInfo() {
    assertThat(HEX.formatHex(Hkdf.derive(NONE, KEY, NONE, 42)))
        .isEqualTo(
            "8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d9d201395faa4b61a96c8");
  }

  @Test
  void refusesMoreThan255Blocks() {
    assertThat(Hkdf.derive(NONE, KEY, NONE, 8160)).hasSize(8160);
    assertThatIllegalArgumentException().isThrownBy(() -> Hkdf.derive(NONE, KEY, NONE, 8161));
  }

  private static byte[] counting(int first, int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) (first + i);
    }
    return bytes;
  }
}
