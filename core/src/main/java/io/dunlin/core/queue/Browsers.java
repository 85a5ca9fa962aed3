package io.dunlin.core.queue;

import io.dunlin.core.post.LetterType;
import io.dunlin.core.post.Party;
import io.dunlin.core.post.Session;
import io.dunlin.core.queue.LeaseLetters.Browse;
import io.dunlin.core.queue.LeaseLetters.Page;
import io.dunlin.core.queue.LeaseLetters.Place;
import io.dunlin.core.queue.LeaseLetters.Shown;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** This node's browsers. Each goes through the owners that were in reach when it began. */
final class Browsers implements Party {
  private final Environment environment;
  private final Interests interests;
  private final Owners owners;
  private final Map<Long, Pass> passes = new LinkedHashMap<>();
  private long made;

  Browsers(Environment environment, Interests interests, Owners owners) {
    this.environment = environment;
    this.interests = interests;
    this.owners = owners;
    environment.post().join(this);
    environment.letters().on(LetterType.PAGE, Page::read, this::onPage);
  }

  Browser open(String queue, String selector, Runnable wake, long now) {
    interests.add(queue, now);
    Pass pass = new Pass(made++, queue, selector, wake, now);
    passes.put(pass.id, pass);
    environment.waits().until(at -> interests.areOwnersKnown(queue, at), pass::begin, now);
    return pass;
  }

  @Override
  public void onClose(Session session, long now) {
    for (Pass pass : List.copyOf(passes.values())) {
      if (session.equals(pass.remaining.peek())) {
        pass.onPage(new Place(0, 0));
      }
    }
  }

  private void onPage(Session session, Page page, long now) {
    Pass pass = passes.get(page.browser());
    if (pass != null && session.equals(pass.remaining.peek())) {
      for (Shown shown : page.shown()) {
        Held held = owners.findHeld(session.store(), shown.token());
        if (held == null || held.state == Held.State.WAITING) {
          pass.messages.add(shown.content().toMessage(pass.queue, session.name()));
        }
      }
      pass.onPage(page.next());
    }
  }

  private final class Pass implements Browser {
    final long id;
    final String queue;
    final String selector;
    final Runnable wake;
    final Queue<Session> remaining = new ArrayDeque<>();
    final Queue<StoredMessage> messages = new ArrayDeque<>();
    Place place = Place.START;
    boolean waiting = true;
    long usedAt;

    Pass(long id, String queue, String selector, Runnable wake, long now) {
      this.id = id;
      this.queue = queue;
      this.selector = selector;
      this.wake = wake;
      usedAt = now;
    }

    void begin(long now) {
      // This node's own shelf may be newer than the letter that tells of it.
      remaining.add(environment.post().local());
      interests.ownersOf(queue).stream().filter(it -> !it.isLocal()).forEach(remaining::add);
      waiting = false;
      wake.run();
    }

    void onPage(Place next) {
      place = next;
      if (next.lanesLeft() == 0) {
        remaining.remove();
        place = Place.START;
      }
      waiting = false;
      wake.run();
    }

    @Override
    public @Nullable StoredMessage poll(long now) {
      usedAt = now;
      while (messages.isEmpty() && !waiting && !remaining.isEmpty() && passes.containsKey(id)) {
        if (remaining.element().isOpen()) {
          waiting = true;
          remaining.element().send(new Browse(id, queue, selector, place), now);
        } else {
          remaining.remove();
        }
      }
      return messages.poll();
    }

    @Override
    public boolean isDone() {
      return !passes.containsKey(id) || (!waiting && remaining.isEmpty() && messages.isEmpty());
    }

    @Override
    public void close() {
      if (passes.remove(id) != null) {
        messages.clear();
        interests.remove(queue, usedAt);
      }
    }
  }
}
