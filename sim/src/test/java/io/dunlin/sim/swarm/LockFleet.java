package io.dunlin.sim.swarm;

import io.dunlin.core.lock.LockSettings;
import io.dunlin.core.lock.Protocol;
import io.dunlin.core.lock.Sabotage;
import io.dunlin.core.lock.Safeguard;
import io.dunlin.sim.SimNode;
import io.dunlin.sim.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The nodes of a lock swarm: which of them vote, and which ask for locks. */
final class LockFleet {
  final List<SimNode> nodes = new ArrayList<>();

  /** Empty for the walk. */
  final List<SimNode> voters;

  /** The walk's roster. The rest only relay. */
  final List<SimNode> users;

  private final Dice dice;
  private final LockSettings settings;

  /** With {@code removed} null, every safeguard is in force. */
  LockFleet(Simulation sim, Dice dice, Protocol protocol, Safeguard removed) {
    this.dice = dice;
    for (int i = dice.between(3, 6); i > 0; i--) {
      nodes.add(sim.stoppedNode("n" + nodes.size()));
    }
    users = some(dice.chance(0.3) ? nodes.size() - 1 : nodes.size());
    LockSettings whole;
    if (protocol == Protocol.WALK) {
      voters = List.of();
      whole = LockSettings.NONE.withRoster(names(users));
    } else {
      voters = some(nodes.size() > 4 && dice.chance(0.3) ? 5 : 3);
      whole = LockSettings.NONE.withVoters(names(voters));
    }
    settings = removed == null ? whole : Sabotage.without(removed, whole);
    nodes.forEach(node -> node.settings().locks(settings));
  }

  /** The nodes that neither vote nor ask, and so can be made voters. */
  List<SimNode> spares() {
    return nodes.stream()
        .filter(node -> !voters.isEmpty() && !voters.contains(node) && !users.contains(node))
        .toList();
  }

  /** Has a spare name itself among the voters, from its next start. */
  void nominate(SimNode spare) {
    List<String> names = new ArrayList<>(names(voters));
    names.add(spare.name());
    spare.settings().locks(settings.withVoters(names));
  }

  List<SimNode> some(int count) {
    List<SimNode> left = new ArrayList<>(nodes);
    return IntStream.range(0, count)
        .mapToObj(i -> left.remove(dice.between(0, left.size() - 1)))
        .toList();
  }

  private static List<String> names(List<SimNode> nodes) {
    return nodes.stream().map(SimNode::name).toList();
  }
}
