package io.dunlin.cli.web;

import static java.nio.charset.StandardCharsets.UTF_8;

/** An HTTP response. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Page(int status, String type, byte[] body) {
  static Page of(String type, String body) {
    return new Page(200, type + "; charset=utf-8", body.getBytes(UTF_8));
  }

  static Page text(int status, String line) {
    return new Page(status, "text/plain; charset=utf-8", (line + "\n").getBytes(UTF_8));
  }
}
