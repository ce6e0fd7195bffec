package dev.drover.spi;

import dev.drover.core.CanonicalJson;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import java.util.Map;
import java.util.Optional;

/**
 * The objects of one edge's own that a dialect has asked to be shown, as they were last seen.
 *
 * @param objects a view, which follows the edge
 * @param isComplete whether they are all that the edge has now. Otherwise an absence proves nothing
 * @param failure why they cannot be listed, though the edge answers
 */
public record EdgeLocalObjects(
        Interest interest, Map<ObjectKey, CanonicalJson> objects, boolean isComplete, Optional<String> failure) {
    /** So many may one edge show. They are held whole, and an edge is not trusted. */
    public static final int MOST = 10_000;

    /** The objects of a kind that have a label with a value. */
    public record Interest(Kind kind, String label, String value) {}
}
