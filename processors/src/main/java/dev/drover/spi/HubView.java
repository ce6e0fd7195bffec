package dev.drover.spi;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A thread-safe, read-only view of the watch cache of the hub's objects, for dialects and policies. */
public interface HubView {
    /** The id with which this hub labels its copies. */
    String id();

    Optional<HubObject> get(ObjectKey key);

    Stream<ObjectKey> keys();

    List<ObjectKey> keys(Kind kind);

    /** Whether a list of the kind has ever completed. Before that, an object's absence proves nothing. */
    boolean hasListed(Kind kind);

    /** A counter that rises after {@link #get} shows an edit of any object of the kind. */
    long editCount(Kind kind);

    /** The object with all that a policy's selectors read. Empty if the hub does not serve its kind. */
    Optional<SelectionCandidate> candidate(HubObject object);

    Optional<EdgeClusterSpec> edge(String name);

    Map<ObjectKey, Policy> policies();

    /** Whether all policies and edges have synced, and the list of every other kind has either completed or failed. */
    boolean hasSynced();
}
