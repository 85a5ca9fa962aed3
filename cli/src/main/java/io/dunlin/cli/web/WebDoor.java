package io.dunlin.cli.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpContext;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.dunlin.cli.door.Guard;
import io.dunlin.cli.door.Users;
import io.dunlin.node.DunlinException;
import io.dunlin.node.HostPort;
import io.dunlin.node.Node;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;

/** Serves {@link Pages} over HTTP, to whoever the guard lets in. */
public final class WebDoor implements AutoCloseable {
  private static final int THREADS = 16;

  /** The graph library writes a style element of its own. */
  private static final String POLICY =
      "default-src 'self'; img-src data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

  private static final Pattern LOOPBACK_HOST =
      Pattern.compile("(?i)(localhost|127(\\.\\d+){3}|\\[[0:]+1])(:\\d+)?");

  private final Guard guard;
  private final Pages pages;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  public WebDoor(InetSocketAddress address, Guard guard, Node node) {
    this.guard = guard;
    pages = new Pages(node);
    server = bind(address, guard);
    HttpContext context = server.createContext("/", this::serve);
    Users users = guard.users();
    if (users != null) {
      context.setAuthenticator(
          new BasicAuthenticator("dunlin", UTF_8) {
            @Override
            public boolean checkCredentials(String name, String password) {
              return users.admits(name, password);
            }
          });
    }
    server.setExecutor(threads);
    server.start();
  }

  public String url() {
    return (guard.tls() == null ? "http://" : "https://") + HostPort.of(server.getAddress()) + "/";
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private static HttpServer bind(InetSocketAddress address, Guard guard) {
    // The JDK's server has no limits unless these are set, and a slow client would keep a thread.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
    System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "120");
    System.getProperties().putIfAbsent("jdk.httpserver.maxConnections", "256");
    try {
      if (guard.tls() == null) {
        return HttpServer.create(address, 0);
      }
      HttpsServer server = HttpsServer.create(address, 0);
      server.setHttpsConfigurator(new HttpsConfigurator(guard.tls()));
      return server;
    } catch (IOException e) {
      throw new DunlinException(
          "--web: cannot listen at %s (%s); choose another port"
              .formatted(HostPort.of(address), e.getMessage()),
          e);
    }
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Page page = answer(exchange);
      Headers headers = exchange.getResponseHeaders();
      headers.set("Content-Type", page.type());
      headers.set("Content-Security-Policy", POLICY);
      headers.set("X-Content-Type-Options", "nosniff");
      headers.set("Cache-Control", "no-store");
      headers.set("Allow", "GET, HEAD");
      if (exchange.getRequestMethod().equals("HEAD")) {
        exchange.sendResponseHeaders(page.status(), -1);
      } else {
        exchange.sendResponseHeaders(page.status(), page.body().length);
        exchange.getResponseBody().write(page.body());
      }
    }
  }

  private Page answer(HttpExchange exchange) throws IOException {
    String host = exchange.getRequestHeaders().getFirst("Host");
    // Otherwise any web site could read this one, by pointing its own name at 127.0.0.1.
    if (guard.users() == null && host != null && !LOOPBACK_HOST.matcher(host).matches()) {
      return Page.text(403, "open this page as localhost, or start the node with --users");
    }
    String method = exchange.getRequestMethod();
    return method.equals("GET") || method.equals("HEAD")
        ? pages.at(exchange.getRequestURI().getPath())
        : Page.text(405, "this page is read-only");
  }
}
