package io.dunlin.cli.demo;

/** Shows the demo as it runs. */
interface Display {
  void say(String line);

  /** Called many times a second. */
  void show(Progress progress);
}
