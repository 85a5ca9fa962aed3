package io.dunlin.sim.scenario;

import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import io.dunlin.sim.move.ConnectedField;
import io.dunlin.sim.move.Position;
import io.dunlin.sim.radio.Medium;
import io.dunlin.sim.radio.Radio;
import io.dunlin.sim.wired.Link;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A network that follows the nodes of a field. */
interface FieldNetwork {
  /** Catches up with the field's latest step. */
  void update();

  /** Nodes in range hear each other after a fixed delay, and nothing is lost or collides. */
  static FieldNetwork ideal(Simulation simulation, ConnectedField field, Duration hop) {
    record Pair(int one, int other, Link link) {}
    List<SimNode> nodes = simulation.allNodes();
    Link all = simulation.lan(nodes).delay(hop);
    List<Pair> pairs = new ArrayList<>();
    for (int one = 0; one < nodes.size(); one++) {
      for (int other = 0; other < one; other++) {
        pairs.add(new Pair(one, other, all.between(nodes.get(one), nodes.get(other))));
      }
    }
    return () -> {
      for (Pair pair : pairs) {
        if (field.inRange(pair.one(), pair.other())) {
          pair.link().heal();
        } else {
          pair.link().cut();
        }
      }
    };
  }

  static FieldNetwork radio(Simulation simulation, ConnectedField field) {
    List<SimNode> nodes = simulation.allNodes();
    Medium medium = simulation.medium(Radio.dsss());
    nodes.forEach(node -> medium.join(node, 0, 0));
    return () -> {
      for (int node = 0; node < nodes.size(); node++) {
        Position at = field.position(node);
        medium.station(nodes.get(node)).moveTo(at.x(), at.y());
      }
    };
  }
}
