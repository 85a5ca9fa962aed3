package io.dunlin.cli.demo;

import java.util.List;

/**
 * One moment of the demo, as measured.
 *
 * @param inOrder how many messages have arrived and passed the check
 */
record Progress(
    long elapsedMillis,
    int total,
    int sent,
    int inOrder,
    long datagramsOffered,
    long datagramsDropped,
    List<Route> routes) {

  enum Route {
    IDLE,
    CARRYING,
    CRASHED
  }
}
