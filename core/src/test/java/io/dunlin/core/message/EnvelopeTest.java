package io.dunlin.core.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dunlin.core.message.Envelope.Kind;
import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.WireReader;
import io.dunlin.core.wire.WireWriter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnvelopeTest {
  private static final HexFormat HEX = HexFormat.ofDelimiter(" ");

  private final EnvelopeWriter writer = new EnvelopeWriter();

  @Test
  void theDocumentedExamplesHold() {
    assertThat(HEX.formatHex(Envelope.encodeText("hi"))).isEqualTo("01 68 69");
    writer.begin(Kind.TEXT).properties(Map.of("n", 7));
    assertThat(HEX.formatHex(written('h', 'i'))).isEqualTo("81 01 01 6e 06 0e 68 69");
    writer.begin(Kind.BYTES).persistent().id(42, 1).timestamp(1000).header(Header.TYPE, "t");
    assertThat(HEX.formatHex(written(0xff)))
        .isEqualTo("7a 00 00 00 00 00 00 00 2a 01 e8 07 01 05 0b 01 74 ff");
  }

  @Test
  void aDefaultJmsMessageCostsUnderTwentyBytes() {
    writer.begin(Kind.TEXT).persistent().id(-1, 200_000_000).timestamp(4_000_000_000_000L);
    assertThat(written()).hasSize(19);
  }

  @Test
  void aSliceIsReadInPlace() {
    byte[] bytes = HEX.parseHex("ee ee 81 01 01 6e 06 0e 68 69 ee");
    Envelope envelope = Envelope.decode(bytes, 2, 8);
    assertThat(envelope.text()).isEqualTo("hi");
    assertThat(envelope.properties()).isEqualTo(Map.of("n", 7));
    assertThat(envelope.array()).isSameAs(bytes);
    assertThat(envelope.id()).isNull();
    assertThat(envelope.header(Header.TYPE)).isNull();
  }

  @Test
  void everyValueKeepsItsType() {
    List<Object> values =
        Arrays.asList(
            null,
            true,
            false,
            (byte) -128,
            (short) -1,
            '\uffff',
            Integer.MIN_VALUE,
            Integer.MAX_VALUE,
            -1L,
            (1L << 55) - 1,
            1L << 55,
            -(1L << 55),
            Long.MIN_VALUE,
            Long.MAX_VALUE,
            -0f,
            Double.NaN,
            "",
            "\ud83d\udc26",
            new byte[] {1, 2});
    WireWriter out = new WireWriter();
    Values.writeList(out, values);
    assertThat(Values.readList(new WireReader(out.toByteArray())).toArray())
        .isEqualTo(values.toArray());
  }

  @Test
  void everyClientsTagIsAValidHeader() {
    for (int client = 0; client < 20; client++) {
      long tag = Header.clientTag("client" + client);
      WireWriter out =
          new EnvelopeWriter()
              .begin(Kind.NONE)
              .header(Header.CLIENT, tag)
              .writeTo(new WireWriter());
      assertThat(Envelope.decode(out.array(), 0, out.size()).header(Header.CLIENT)).isEqualTo(tag);
    }
  }

  @Test
  void anUnknownHeaderIsPassedOver() {
    Envelope envelope = Envelope.decode(HEX.parseHex("41 02 63 0c 01 00 05 0b 01 74 68"));
    assertThat(envelope.header(Header.TYPE)).isEqualTo("t");
    assertThat(envelope.text()).isEqualTo("h");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "06", "11 00", "41 01 05 06 02", "41 01 07 07 01", "81 7f", "81 01 00 0d"})
  void malformedPayloadsAreRefused(String hex) {
    assertThatThrownBy(() -> Envelope.decode(HEX.parseHex(hex)))
        .isInstanceOf(MalformedException.class);
  }

  @Test
  void whatDecodesCanBeRead() {
    writer.begin(Kind.TEXT).id(1, 2).timestamp(3).properties(Map.of("name", "value"));
    writer.header(Header.CORRELATION_ID, "c").header(Header.DELAY_MILLIS, 5L);
    byte[] sound = written('x');
    int decoded = 0;
    for (int seed = 0; seed < 20_000; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      byte[] bytes = sound.clone();
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(random.nextBoolean() ? 16 : 256);
      Envelope envelope;
      try {
        envelope = Envelope.decode(bytes);
      } catch (MalformedException refusal) {
        continue;
      }
      decoded++;
      assertThat(envelope.properties()).as("seed %d", seed).isNotNull();
      assertThat(envelope.millis(Header.DELAY_MILLIS)).as("seed %d", seed).isNotNegative();
      assertThat(envelope.body()).as("seed %d", seed).hasSize(envelope.bodyLength());
    }
    assertThat(decoded).isBetween(1000, 19_000);
  }

  private byte[] written(int... body) {
    WireWriter out = writer.writeTo(new WireWriter());
    Arrays.stream(body).forEach(out::u8);
    return out.toByteArray();
  }
}
