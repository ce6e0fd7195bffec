package dev.drover.spi;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The hub's objects as they were last seen, for a dialect to read. */
public interface HubView {
    /** The id that this hub marks its copies with. */
    String id();

    Optional<HubObject> get(ObjectKey key);

    Stream<ObjectKey> keys();

    List<ObjectKey> keys(Kind kind);

    /** Whether a kind has been fully listed at some time. Before that, an object's absence proves nothing. */
    boolean isKnown(Kind kind);

    /** Rises once {@link #get} shows an edit of an object of the kind. */
    long editsOf(Kind kind);

    /** An object as a policy would see it. Empty if the hub does not serve its kind. */
    Optional<SelectionCandidate> subject(HubObject object);

    Optional<EdgeClusterSpec> edge(String name);

    Map<ObjectKey, Policy> policies();

    /** Whether every policy and edge is known, and the listing of every other kind has either finished or failed. */
    boolean isSettled();
}
