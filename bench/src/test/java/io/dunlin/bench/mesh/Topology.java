package io.dunlin.bench.mesh;

import static java.util.stream.Collectors.joining;

import io.dunlin.bench.testbed.Host;
import io.dunlin.bench.testbed.Medium;
import io.dunlin.bench.testbed.Testbed;
import io.dunlin.bench.testbed.Wiring;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A graph of lossy hops, built either from cables or on one radio channel. */
final class Topology {
  enum Kind {
    CABLES,
    RADIO
  }

  private record Hop(Host one, Host other, Medium medium) {
    boolean touches(Host host) {
      return one.equals(host) || other.equals(host);
    }
  }

  private final Map<String, Host> hosts = new LinkedHashMap<>();
  private final List<Hop> hops = new ArrayList<>();

  /** Each path lists host names, with a hop between neighbours. */
  Topology(Testbed testbed, Kind kind, double loss, List<List<String>> paths) {
    paths.forEach(path -> path.forEach(name -> hosts.computeIfAbsent(name, testbed::host)));
    Medium radio =
        kind == Kind.RADIO ? testbed.radio(Wiring.IPV4, List.copyOf(hosts.values())) : null;
    for (List<String> path : paths) {
      for (int i = 1; i < path.size(); i++) {
        Host one = host(path.get(i - 1));
        Host other = host(path.get(i));
        Medium medium = radio != null ? radio : testbed.link(Wiring.IPV4, one, other);
        medium.connect(one, other);
        hops.add(new Hop(one, other, medium));
      }
    }
    hops.stream().map(Hop::medium).distinct().forEach(medium -> medium.loss(loss));
  }

  Host host(String name) {
    return hosts.get(name);
  }

  List<Host> hosts() {
    return List.copyOf(hosts.values());
  }

  /** The options that name all of a host's interfaces, each after a space. */
  String interfaces(Host host) {
    return hops.stream()
        .filter(hop -> hop.touches(host))
        .map(hop -> " --interface " + hop.medium().interfaceName())
        .distinct()
        .collect(joining());
  }

  /** Cuts every hop of a host, whose process runs on. */
  void isolate(Host host) {
    hops.stream()
        .filter(hop -> hop.touches(host))
        .forEach(hop -> hop.medium().cut(hop.one(), hop.other()));
  }
}
