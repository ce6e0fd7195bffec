package dev.drover.spi;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.team.GrantResult;
import dev.drover.core.team.NamespaceGrants;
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

    NamespaceGrants grantsOf(String namespace);

    /** Whether an EdgeGrant covers a namespace, which makes it a team's. */
    default MatchResult isGranted(String namespace) {
        return grantsOf(namespace).isGranted();
    }

    /** The rights of a namespace's team on an edge. A grant cannot be matched to a deleted EdgeCluster. */
    default GrantResult grantFor(String namespace, String edge) {
        NamespaceGrants grants = grantsOf(namespace);
        return grants.equals(NamespaceGrants.NONE)
                ? GrantResult.NONE
                : edge(edge).map(grants::on).orElse(GrantResult.UNKNOWN);
    }

    /** Whether all policies and edges have synced, and the list of every other kind has either completed or failed. */
    boolean hasSynced();
}
