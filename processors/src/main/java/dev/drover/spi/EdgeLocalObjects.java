package dev.drover.spi;

import dev.drover.core.CanonicalJson;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import java.util.Map;
import java.util.Optional;

/**
 * The cached objects that were created on one edge and that a dialect watches, in order to mirror them on the hub.
 *
 * @param objects a live view of the watch's cache
 * @param isComplete whether the watch is in sync. Otherwise an object's absence proves nothing
 * @param failure why the objects cannot be listed, though the edge answers
 */
public record EdgeLocalObjects(
        Selector selector, Map<ObjectKey, CanonicalJson> objects, boolean isComplete, Optional<String> failure) {
    /** The limit for one edge. The objects are cached whole, and an edge is not trusted. */
    public static final int MAX_OBJECTS = 10_000;

    /** Selects the objects of a kind that have a label with this value. */
    public record Selector(Kind kind, String label, String value) {}
}
