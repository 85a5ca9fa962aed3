package io.dunlin.node;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Pieces of one-line error messages. */
final class Text {
  private static final int MAX_QUOTED_CHARS = 200;

  private Text() {}

  /** Quotes what a user gave, on one line of bounded length. */
  static String quote(Object value) {
    String text = value.toString();
    if (text.length() > MAX_QUOTED_CHARS) {
      text = text.substring(0, MAX_QUOTED_CHARS) + "...";
    }
    return "'" + text.replaceAll("\\p{Cntrl}", "?") + "'";
  }

  static String shellWord(String text) {
    return text.matches("[\\w./:@%+-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  /** Why I/O failed. The JDK's own message is often only the path. */
  static String reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    } else if (e instanceof AccessDeniedException) {
      return "permission denied";
    } else if (e instanceof FileAlreadyExistsException) {
      return "a file is in the way";
    } else if (e instanceof CharacterCodingException) {
      return "it is not UTF-8 text";
    } else if (e instanceof FileSystemException failure && failure.getReason() != null) {
      return failure.getReason();
    }
    return e.getMessage() == null ? e.toString() : e.getMessage();
  }

  static int editDistance(String a, String b) {
    int[] row = new int[b.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
