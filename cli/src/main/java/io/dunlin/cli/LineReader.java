package io.dunlin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.node.DunlinException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;

/**
 * Splits a stream into lines of checked UTF-8, and hands each over as soon as it has ended. Unlike
 * a BufferedReader it bounds a line's length, and spares a round trip through strings.
 */
final class LineReader {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
  private static final int READ_BYTES = 64 << 10;

  /** A byte order mark, CR and LF may surround a line of the greatest length. */
  private static final int FRAMING_BYTES = 5;

  private final InputStream in;
  private final int maxLineBytes;
  private final CharsetDecoder decoder = UTF_8.newDecoder();
  private final CharBuffer decoded = CharBuffer.allocate(4096);
  private byte[] buffer = new byte[READ_BYTES];
  private int lineStart;
  private int lineEnd;
  private int nextLine;
  private int filled;
  private long number;
  private boolean ended;

  LineReader(InputStream in, int maxLineBytes) {
    this.in = in;
    this.maxLineBytes = maxLineBytes;
  }

  /**
   * Moves to the next line, or returns false at the end.
   *
   * @throws DunlinException if the line is too long or not UTF-8
   */
  boolean next() throws IOException {
    number++;
    lineStart = nextLine;
    int length = 0;
    int highBits = 0;
    while (true) {
      int at = lineStart + length;
      for (; at < filled && buffer[at] != '\n'; at++) {
        highBits |= buffer[at];
      }
      length = at - lineStart;
      if (at < filled) {
        nextLine = at + 1;
        lineEnd = length > 0 && buffer[at - 1] == '\r' ? at - 1 : at;
        check(highBits < 0);
        return true;
      }
      if (ended) {
        nextLine = at;
        lineEnd = at;
        check(highBits < 0);
        return length() > 0;
      }
      if (length >= maxLineBytes + FRAMING_BYTES) {
        throw tooLong();
      }
      fill();
    }
  }

  /** Holds the current line until the next call of {@link #next}. */
  byte[] array() {
    return buffer;
  }

  int offset() {
    return lineStart;
  }

  int length() {
    return lineEnd - lineStart;
  }

  private void fill() throws IOException {
    if (lineStart > 0) {
      filled -= lineStart;
      System.arraycopy(buffer, lineStart, buffer, 0, filled);
      lineStart = 0;
    } else if (filled == buffer.length) {
      int doubled = 2 * filled;
      buffer =
          Arrays.copyOf(buffer, doubled < maxLineBytes ? doubled : maxLineBytes + FRAMING_BYTES);
    }
    int count = in.read(buffer, filled, Math.min(READ_BYTES, buffer.length - filled));
    ended = count < 0;
    filled += Math.max(0, count);
  }

  private void check(boolean beyondAscii) {
    int mark = BYTE_ORDER_MARK.length;
    if (number == 1
        && length() >= mark
        && Arrays.equals(buffer, 0, mark, BYTE_ORDER_MARK, 0, mark)) {
      lineStart += mark;
    }
    if (length() > maxLineBytes) {
      throw tooLong();
    }
    if (beyondAscii) {
      requireUtf8();
    }
  }

  private void requireUtf8() {
    ByteBuffer line = ByteBuffer.wrap(buffer, lineStart, length());
    decoder.reset();
    CoderResult result;
    do {
      result = decoder.decode(line, decoded.clear(), true);
    } while (result.isOverflow());
    if (result.isError()) {
      throw new DunlinException(
          "line "
              + number
              + " is not UTF-8 (at byte "
              + (line.position() - lineStart + 1)
              + "); convert the input with iconv, or send it unchanged with --file");
    }
  }

  private DunlinException tooLong() {
    return new DunlinException(
        "line "
            + number
            + " is over a message's limit of "
            + (maxLineBytes >> 20)
            + " MiB; split it");
  }
}
