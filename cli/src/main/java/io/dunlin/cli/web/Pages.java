package io.dunlin.cli.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dunlin.cli.status.Json;
import io.dunlin.node.DunlinException;
import io.dunlin.node.Node;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** What is at each path. Everything comes from this program's own jars, so it works offline. */
final class Pages {
  private static final String WEBJARS = "/META-INF/resources/webjars/";

  private static final Map<String, String> FILES =
      Map.of(
          "/", "index.html",
          "/page.css", "page.css",
          "/page.js", "page.js",
          "/graph.js", "graph.js",
          "/plots.js", "plots.js",
          "/tables.js", "tables.js",
          "/format.js", "format.js",
          "/cytoscape.js", WEBJARS + "cytoscape/3.33.1/dist/cytoscape.min.js",
          "/uplot.js", WEBJARS + "uplot/1.6.30/dist/uPlot.iife.min.js",
          "/uplot.css", WEBJARS + "uplot/1.6.30/dist/uPlot.min.css");

  /** However many people watch, the mesh rests at least this long, and as long as a survey took. */
  private static final long LEAST_REST_NANOS = 1_500_000_000;

  private final Node node;
  private final ReentrantLock surveying = new ReentrantLock();
  private volatile @Nullable Page survey;
  private long staleAtNanos;

  Pages(Node node) {
    this.node = node;
  }

  Page at(String path) throws IOException {
    try {
      return switch (path) {
        case "/status.json" -> survey();
        case "/metrics" -> Page.of("text/plain; version=0.0.4", Metrics.of(node.report()));
        case "/health" -> Page.text(200, "ok " + node.report().uptimeMillis() / 1000 + "s");
        default -> file(path);
      };
    } catch (DunlinException e) {
      return Page.text(503, String.valueOf(e.getMessage()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Page.text(503, "the node is stopping");
    }
  }

  private Page survey() throws InterruptedException {
    Page latest = survey;
    if (latest != null && surveying.isLocked()) {
      return latest;
    }
    surveying.lockInterruptibly();
    try {
      latest = survey;
      long beganNanos = System.nanoTime();
      if (latest == null || beganNanos - staleAtNanos >= 0) {
        latest = Page.of("application/json", Json.of(node.survey("")));
        survey = latest;
        long endedNanos = System.nanoTime();
        staleAtNanos = endedNanos + Math.max(LEAST_REST_NANOS, endedNanos - beganNanos);
      }
      return latest;
    } finally {
      surveying.unlock();
    }
  }

  private static Page file(String path) throws IOException {
    String resource = FILES.get(path);
    if (resource == null) {
      return Page.text(404, "try /, /status.json, /metrics or /health");
    }
    String type =
        resource.endsWith(".js") ? "javascript" : resource.substring(resource.lastIndexOf('.') + 1);
    try (InputStream in =
        Objects.requireNonNull(Pages.class.getResourceAsStream(resource), resource)) {
      return Page.of("text/" + type, new String(in.readAllBytes(), UTF_8));
    }
  }
}
