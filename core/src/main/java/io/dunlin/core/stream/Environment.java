package io.dunlin.core.stream;

import io.dunlin.core.base.Context;
import io.dunlin.core.link.Links;
import io.dunlin.core.route.Router;
import io.dunlin.core.site.Sites;

/** What the stream layer stands on. */
record Environment(
    Context context,
    StreamSettings settings,
    Links links,
    Router router,
    Sites sites,
    Heads heads,
    SparePages sparePages) {}
