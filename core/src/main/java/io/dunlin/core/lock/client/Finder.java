package io.dunlin.core.lock.client;

import io.dunlin.core.lock.LockEnvironment;
import io.dunlin.core.lock.LockProblem;
import io.dunlin.core.lock.LockProblem.Kind;
import io.dunlin.core.lock.table.TableFrames;
import io.dunlin.core.lock.table.TableFrames.Decline;
import io.dunlin.core.stream.Adverts;
import io.dunlin.core.wire.NodeId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Finds the leader among the nodes that advertise as voters, and says why if there is none. */
final class Finder implements Adverts.Listener {
  private static final int MAX_REMEMBERED = 64;

  private record Word(Decline decline, long at) {}

  private final LockEnvironment environment;
  private final Adverts adverts;
  private final LongConsumer onNews;
  private final Set<NodeId> seenVoting = new LinkedHashSet<>();
  private final Set<NodeId> seenLeading = new LinkedHashSet<>();
  private final Map<String, Word> declines = new TreeMap<>();
  private @Nullable NodeId leader;
  private boolean votesHere;

  /** {@code onNews} is called when a leader may have come within reach, or changed. */
  Finder(LockEnvironment environment, LongConsumer onNews) {
    this.environment = environment;
    this.adverts = environment.adverts();
    this.onNews = onNews;
    adverts.listen(this);
  }

  void onLocalVoter(long now) {
    votesHere = true;
    leader = null;
    onNews.accept(now);
  }

  /** Whom to ask: the likely leader, or every voter if that has failed. */
  List<NodeId> targets(boolean everyone) {
    if (!everyone && leader != null) {
      return List.of(leader);
    }
    List<NodeId> voters = new ArrayList<>(adverts.reachable());
    voters.removeIf(node -> !adverts.mayHave(node, TableFrames.VOTER_KEY));
    if (!everyone && voters.stream().anyMatch(this::claimsToLead)) {
      voters.removeIf(node -> !claimsToLead(node));
    } else if (leader != null && !voters.contains(leader) && !leader.equals(environment.self())) {
      voters.add(leader); // A trail may still lead there.
    }
    if (votesHere) {
      voters.add(environment.self());
    }
    return voters;
  }

  boolean reachesLeader() {
    return leader != null && adverts.isReachable(leader);
  }

  void onAnswer(NodeId from) {
    leader = from;
  }

  /** Says whether the decline came from the node that was taken to lead. */
  boolean onDecline(NodeId from, Decline decline, long now) {
    if (declines.size() >= MAX_REMEMBERED) {
      declines.clear();
    }
    declines.put(decline.voter(), new Word(decline, now));
    boolean misled = from.equals(leader);
    if (misled) {
      leader = null;
    }
    return misled;
  }

  /** Why nobody has answered since this time. */
  LockProblem diagnose(long since) {
    List<String> heard = new ArrayList<>();
    LockProblem cause = null;
    for (Word word : declines.values()) {
      LockProblem problem = word.decline().problem();
      if (word.at() >= since) {
        heard.add(word.decline().voter());
        cause =
            problem != null && (cause == null || cause.kind() == Kind.NO_QUORUM) ? problem : cause;
      }
    }
    String message =
        "no quorum: of the voters "
            + String.join(",", environment.settings().voters())
            + ", "
            + (heard.isEmpty()
                ? "none has answered"
                : "this node hears " + String.join(",", heard) + " but no leader");
    return cause == null
        ? new LockProblem(
            Kind.NO_QUORUM, message + "; a majority of them must be running and within reach")
        : new LockProblem(cause.kind(), message + "; " + cause.message());
  }

  @Override
  public void onAdvert(NodeId node, long nowNanos) {
    boolean newVoter = note(seenVoting, node, adverts.mayHave(node, TableFrames.VOTER_KEY));
    if (note(seenLeading, node, claimsToLead(node)) && !node.equals(leader)) {
      leader = node;
      onNews.accept(nowNanos);
    } else if (newVoter
        && !node.equals(leader)
        && (leader == null || environment.settings().soleVoterIsCertain())) {
      leader = null;
      onNews.accept(nowNanos);
    }
  }

  @Override
  public void onLeft(NodeId node, long nowNanos) {
    if (node.equals(leader)) {
      leader = null;
      onNews.accept(nowNanos);
    }
  }

  private boolean claimsToLead(NodeId node) {
    return adverts.mayHave(node, TableFrames.LEADER_KEY)
        && adverts.mayHave(node, TableFrames.VOTER_KEY);
  }

  /** Keeps a set up to date, and says whether the node has just entered it. */
  private static boolean note(Set<NodeId> nodes, NodeId node, boolean belongs) {
    if (!belongs) {
      nodes.remove(node);
      return false;
    }
    if (nodes.size() >= MAX_REMEMBERED) {
      nodes.remove(nodes.iterator().next());
    }
    return nodes.add(node);
  }
}
