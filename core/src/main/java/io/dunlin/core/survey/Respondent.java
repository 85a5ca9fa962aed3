package io.dunlin.core.survey;

import static io.dunlin.core.base.Nanos.MILLI;
import static io.dunlin.core.base.Nanos.SECOND;
import static io.dunlin.core.survey.SurveyFrames.PAGE_BYTES;

import io.dunlin.core.base.Context;
import io.dunlin.core.base.Timers.Timer;
import io.dunlin.core.link.Link;
import io.dunlin.core.link.Links;
import io.dunlin.core.route.Router;
import io.dunlin.core.stream.Topics;
import io.dunlin.core.survey.SurveyFrames.Ask;
import io.dunlin.core.survey.SurveyFrames.Call;
import io.dunlin.core.survey.SurveyFrames.Page;
import io.dunlin.core.wire.FrameType;
import io.dunlin.core.wire.MalformedException;
import io.dunlin.core.wire.NodeId;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Passes other nodes' calls on, and holds one report for each of them to fetch. */
final class Respondent {
  private static final int MAX_SURVEYORS = 64;
  private static final int UNASKED_PAGES = 4;
  private static final long KEEP = 60 * SECOND;

  /** Spreads the answers of a crowd that all heard one call. */
  private static final long SCARCE_JITTER = 2 * SECOND;

  private final Context context;
  private final Links links;
  private final Router router;
  private final Reporter reporter;
  private final Map<NodeId, Errand> errands = new LinkedHashMap<>();
  private final Timer ageing;

  Respondent(Context context, Links links, Router router, Reporter reporter) {
    this.context = context;
    this.links = links;
    this.router = router;
    this.reporter = reporter;
    ageing = context.timer(this::age);
    links.frames().on(FrameType.SURVEY, Call::read, this::onCall);
    router.frames().on(FrameType.REPORT_ASK, Ask::read, this::onAsk);
  }

  private void onCall(Link from, Call call, long now) {
    if (call.focus().getBytes(StandardCharsets.UTF_8).length > Topics.MAX_NAME_BYTES) {
      throw new MalformedException("focus too long");
    }
    Errand errand = errands.get(call.surveyor());
    if (call.surveyor().equals(links.self())
        || (errand == null
            ? errands.size() >= MAX_SURVEYORS
            : call.serial() <= errand.call.serial())) {
      return;
    }
    if (errand == null) {
      errand = new Errand(call);
      errands.put(call.surveyor(), errand);
    }
    errand.take(call, from, now);
    ageing.setBy(now + KEEP);
  }

  private void onAsk(NodeId from, Ask ask, long now) {
    Errand errand = errands.get(from);
    if (errand != null && errand.call.survey() == ask.survey()) {
      for (long page = ask.pages().next(0);
          page >= 0 && page < SurveyFrames.MAX_PAGES;
          page = ask.pages().next(page + 1)) {
        errand.send((int) page, now);
      }
    }
  }

  private void age(long now) {
    errands.values().removeIf(errand -> now - errand.calledAt >= KEEP);
    if (!errands.isEmpty()) {
      ageing.set(now + KEEP);
    }
  }

  private final class Errand {
    final Timer relaying = context.timer(this::relay);
    final Timer answering = context.timer(this::answer);
    Call call;
    long calledAt;
    @Nullable Link cameFrom;
    byte @Nullable [] report;

    Errand(Call call) {
      this.call = call;
    }

    void take(Call next, Link from, long now) {
      report = next.survey() == call.survey() ? report : null;
      call = next;
      cameFrom = from;
      calledAt = now;
      boolean scarce = links.isScarce(now);
      relaying.setBy(now + context.jitter(0, scarce ? 100 * MILLI : 2 * MILLI));
      if (next.called().isEmpty() || next.called().contains(links.self().mark())) {
        answering.setBy(now + context.jitter(0, scarce ? SCARCE_JITTER : 5 * MILLI));
      }
    }

    void send(int page, long now) {
      report = report == null ? reporter.encode(call.focus(), now) : report;
      int pages = Math.min(SurveyFrames.MAX_PAGES, (report.length + PAGE_BYTES - 1) / PAGE_BYTES);
      if (page < pages) {
        int end = Math.min(report.length, (page + 1) * PAGE_BYTES);
        byte[] bytes = Arrays.copyOfRange(report, page * PAGE_BYTES, end);
        router.send(call.surveyor(), new Page(call.survey(), page, pages, bytes));
      }
    }

    private void relay(long now) {
      List<Link> onward = links.up();
      onward.removeIf(link -> link.equals(cameFrom) || link.node().equals(call.surveyor()));
      links.announce(call, onward, now);
    }

    private void answer(long now) {
      for (int page = 0; page < UNASKED_PAGES; page++) {
        send(page, now);
      }
    }
  }
}
