package io.dunlin.core.stream;

import io.dunlin.core.base.Counter;
import io.dunlin.core.wire.Dispatcher;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.NodeId;
import io.dunlin.core.wire.SubscriptionFrames.Interest;
import io.dunlin.core.wire.SubscriptionFrames.Noted;
import io.dunlin.core.wire.SubscriptionFrames.Present;
import io.dunlin.core.wire.SubscriptionFrames.Progress;
import io.dunlin.core.wire.SubscriptionFrames.Unsubscribe;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The other nodes that subscribe to this one, and the frames that they send. */
final class Audience {
  private static final int MAX_NODES = 16_384;

  private final Environment environment;
  private final Logs logs;
  private final Map<NodeId, Follower> followers = new LinkedHashMap<>();

  Audience(Environment environment, Logs logs) {
    this.environment = environment;
    this.logs = logs;
  }

  void listen() {
    Dispatcher<NodeId> frames = environment.router().frames();
    frames.on(FrameType.INTEREST, Interest::read, this::onInterest);
    frames.on(FrameType.UNSUBSCRIBE, Unsubscribe::read, this::onUnsubscribe);
    frames.on(FrameType.PROGRESS, Progress::read, this::onProgress);
    frames.on(FrameType.PRESENT, Present::read, this::onPresent);
  }

  private void onInterest(NodeId from, Interest interest, long now) {
    try {
      Topics.checkPattern(interest.pattern());
    } catch (IllegalArgumentException e) {
      throw new MalformedException("bad pattern");
    }
    if (followers.size() < MAX_NODES) {
      followers.computeIfAbsent(
          from, node -> new Follower(environment, logs, node, () -> followers.remove(node), now));
    }
    Follower follower = heard(from, now);
    if (follower != null && follower.subscribe(interest, now)) {
      environment.router().send(from, new Noted(interest.subscription(), false));
    } else {
      environment.context().count(Counter.DROP_OVERFLOW);
    }
  }

  private void onUnsubscribe(NodeId from, Unsubscribe unsubscribe, long now) {
    Follower follower = heard(from, now);
    if (follower != null) {
      follower.unsubscribe(unsubscribe.subscription());
    }
    environment.router().send(from, new Noted(unsubscribe.subscription(), true));
  }

  private void onProgress(NodeId from, Progress progress, long now) {
    Follower follower = heard(from, now);
    if (follower != null) {
      follower.onProgress(progress, now);
    }
  }

  private void onPresent(NodeId from, Present present, long now) {
    Follower follower = heard(from, now);
    if ((follower == null ? 0 : follower.subscriptions()) < present.subscriptions()) {
      environment.router().send(from, FrameType.FORGOTTEN);
    }
  }

  private @Nullable Follower heard(NodeId node, long now) {
    Follower follower = followers.get(node);
    if (follower != null) {
      follower.onHeard(now);
    }
    return follower;
  }
}
