package io.dunlin.cli.demo;

import java.util.Locale;
import java.util.function.Consumer;

/** A line of progress each second, for a pipe or a log. */
final class PlainDisplay implements Display {
  private final Consumer<String> out;
  private long shownSecond;

  PlainDisplay(Consumer<String> out) {
    this.out = out;
  }

  @Override
  public void say(String line) {
    out.accept(line + "\n");
  }

  @Override
  public void show(Progress progress) {
    long second = progress.elapsedMillis() / 1000;
    if (second > shownSecond) {
      shownSecond = second;
      say(
          String.format(
              Locale.ROOT,
              "%3d s  sent %4d  arrived in order %4d  datagrams dropped %5d  route %s",
              second,
              progress.sent(),
              progress.inOrder(),
              progress.datagramsDropped(),
              routes(progress)));
    }
  }

  private static String routes(Progress progress) {
    boolean a = progress.routes().get(0) == Progress.Route.CARRYING;
    boolean b = progress.routes().get(1) == Progress.Route.CARRYING;
    if (a) {
      return b ? "a and b" : "a";
    }
    return b ? "b" : "none";
  }
}
