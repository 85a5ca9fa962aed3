package io.dunlin.cli.demo;

import io.dunlin.cli.demo.Progress.Route;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Redraws a picture of the mesh in place. What is said goes below it, and stays. */
final class TerminalDisplay implements Display {
  private static final String CSI = "\u001b[";
  private static final String GREEN = "32";
  private static final String RED = "1;31";
  private static final String DIM = "2";
  private static final int BAR_CELLS = 34;
  private static final int LINK_CELLS = 8;
  private static final int STEP_MILLIS = 100;

  private final Consumer<String> out;
  private final boolean colour;
  private final StringBuilder saidBelow = new StringBuilder();
  private boolean drawn;
  private long linesDrawn;

  TerminalDisplay(Consumer<String> out, boolean colour) {
    this.out = out;
    this.colour = colour;
  }

  @Override
  public void say(String line) {
    out.accept(line + "\n");
    if (drawn) {
      saidBelow.append(line).append('\n');
      linesDrawn++;
    }
  }

  @Override
  public void show(Progress now) {
    List<String> picture =
        List.of(
            "",
            "            " + route(now, 0, "╭", "╮"),
            "  sender ● ─┤" + " ".repeat(3 * LINK_CELLS + 12) + "├─ ● receiver",
            "            " + route(now, 1, "╰", "╯"),
            "",
            "  sent      " + bar(now.sent(), now.total(), DIM),
            "  in order  " + bar(now.inOrder(), now.total(), GREEN),
            String.format(
                Locale.ROOT,
                "  dropped   %,d of %,d datagrams, after %.1f s",
                now.datagramsDropped(),
                now.datagramsOffered(),
                now.elapsedMillis() / 1000.0),
            "");
    // With wrapping off, a narrow terminal cuts lines short and their count stays right.
    StringBuilder frame = new StringBuilder(CSI + "?7l\r");
    if (drawn) {
      frame.append(CSI).append(linesDrawn).append('A');
    }
    for (String line : picture) {
      frame.append(line).append(CSI).append("K\n");
    }
    out.accept(frame.append(saidBelow).append(CSI).append("?7h").toString());
    linesDrawn = picture.size() + saidBelow.toString().lines().count();
    drawn = true;
  }

  private String route(Progress now, int index, String left, String right) {
    Route state = now.routes().get(index);
    char letter = (char) ('a' + index);
    String style = state == Route.CARRYING ? GREEN : DIM;
    StringBuilder link = new StringBuilder();
    for (int cell = 0; cell < LINK_CELLS; cell++) {
      boolean message = Math.floorMod(cell - now.elapsedMillis() / STEP_MILLIS, 4) == 0;
      link.append(state == Route.CARRYING && message ? '•' : '─');
    }
    String last =
        state == Route.CRASHED
            ? paint(RED, " ✕ " + letter + "2 ")
            : paint(style, " ● " + letter + "2 ");
    return paint(style, left + link + " ● " + letter + "1 " + link)
        + last
        + paint(style, link + right);
  }

  private String bar(int count, int total, String style) {
    int full = count * BAR_CELLS / total;
    return paint(style, "█".repeat(full))
        + paint(DIM, "░".repeat(BAR_CELLS - full))
        + String.format(Locale.ROOT, " %,5d of %,d", count, total);
  }

  private String paint(String style, String text) {
    return colour ? CSI + style + "m" + text + CSI + "0m" : text;
  }
}
