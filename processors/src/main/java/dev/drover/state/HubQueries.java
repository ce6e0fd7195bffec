package dev.drover.state;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.TransportType;
import dev.drover.spi.DialectSet;
import dev.drover.spi.HubView;
import dev.drover.spi.Policy;
import java.util.List;
import java.util.Set;

/** Read access to the {@link HubCache}, for the engine. Any thread may call it. */
public interface HubQueries extends HubView {
    boolean isExpiredHook(ObjectKey key);

    HelmRecordIndex helmRecords();

    /** Follows the objects that may have begun or ceased to be a dependency of another. */
    ChangeLog<ObjectKey>.Cursor newDependencyCursor();

    /** Rises after each change that a {@link #newDependencyCursor} would show. */
    long dependencyVersion();

    ScaleTargetIndex scaleTargets();

    /** The objects that would need this one on their edges. */
    List<ObjectKey> needing(ObjectKey key);

    /** The kinds of which some object names another in a pod template. */
    Set<Kind> referringKinds();

    /** The policies that send dependencies. */
    List<Policy> senders();

    /** The policies that have a rollout, or come after others. */
    List<Policy> staged();

    /** Rises after each edit of a policy, an edge, its values or a CRD, any of which can concern every copy. */
    long steeringEdits();

    /** The bus on which the hub watches announce what they have changed in this cache. */
    ChangeSource changes();

    DialectSet dialects();

    /**
     * Whether an object's Namespace is known to be gone. Where a Namespace's finalizers were removed by force, its
     * objects stay in etcd, and the API server goes on listing them.
     */
    boolean isInDeletedNamespace(ObjectKey key);

    int count(Kind kind);

    List<EdgeClusterSpec> edges();

    default List<String> edgeNames(TransportType transport) {
        return edges().stream()
                .filter(edge -> edge.transport() == transport)
                .map(EdgeClusterSpec::name)
                .toList();
    }

    int edgeCount();

    /** Push for an edge without an EdgeCluster, whose copies then find no connection. */
    default TransportType transport(String name) {
        return edge(name).map(EdgeClusterSpec::transport).orElse(TransportType.PUSH);
    }

    boolean isCustom(Kind kind);

    /** Whether a CRD defines some kind in an API group. */
    boolean definesGroup(String group);

    boolean hasStatusSubresource(Kind kind);

    boolean declaresConditions(Kind kind);

    /** Whether a complete listing of the CRDs has none for this kind. */
    boolean lacksDefinition(Kind kind);

    ApiDiscovery catalog();

    /** All that the hub's discovery shows, with the kinds that are never watched, such as Events. */
    ApiDiscovery servedKinds();

    CacheSyncState listing(Kind kind);

    /** The kinds that the hub serves, and whose listing is not complete. */
    List<ApiResource> unlisted();

    /** Whether every policy and every edge is known. */
    boolean isSteeringComplete();
}
