package io.dunlin.node;

import java.util.List;

/**
 * How the publishing of a file ended.
 *
 * @param streamed false if it was queued as one ordinary message, which {@link Publisher#flush}
 *     confirms
 * @param received how many subscribers confirmed that they have the whole streamed file
 * @param failures one line for each subscriber that does not have it, with the cause
 */
public record FileResult(boolean streamed, int received, List<String> failures) {}
