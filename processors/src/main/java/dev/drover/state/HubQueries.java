package dev.drover.state;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.TransportType;
import dev.drover.core.copy.HookAnnotations;
import dev.drover.core.team.NamespaceGrants;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.spi.DialectSet;
import dev.drover.spi.HubView;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Read access to the {@link HubCache} and its indexes, for the engine. Any thread may call it. */
public interface HubQueries extends HubView {
    DialectSet dialects();

    /** The bus on which the hub's watches announce what they have changed in the cache. */
    ChangeSource changes();

    HubCacheSync sync();

    /** The kinds that each of the users' sources reads, whether or not a policy selects them. A source adds its own. */
    Set<Predicate<Kind>> contentReaders();

    CrdIndex crds();

    GrantIndex grants();

    DependencyIndex dependencies();

    HelmRecordIndex helmRecords();

    /** A deleted autoscaler stays listed until it is forgotten, as its copies scale until they are withdrawn. */
    ScaleTargetIndex<ObjectKey> scaleTargets();

    /** The policies by team. Whatever runs for each object, copy or policy asks this, and not for all policies. */
    PolicyIndex policyIndex();

    /** The policies that send their objects' dependencies along. */
    List<Policy> policiesWithDependencies();

    /** The policies that have a rollout, or come after others. */
    List<Policy> policiesWithRollout();

    /**
     * Rises after each edit that can affect every copy, such as that of an edge, its values or a CRD. The edit of a
     * policy or an EdgeGrant is no such edit.
     */
    long controlEdits();

    /** The objects of every kind in a namespace. */
    List<ObjectKey> keysIn(String namespace);

    int count(Kind kind);

    List<EdgeClusterSpec> edges();

    int edgeCount();

    /** The choice of edges that a policy's status holds. */
    Set<String> savedEdges(ObjectKey policy);

    /** All that the hub's discovery shows, with the kinds that are never watched, such as Events. */
    ApiDiscovery servedKinds();

    /** The kinds that the hub serves and Drover watches. */
    default ApiDiscovery discovery() {
        return sync().discovery();
    }

    default CacheSyncState syncState(Kind kind) {
        return sync().of(kind);
    }

    @Override
    default boolean hasListed(Kind kind) {
        return sync().wasEverComplete(kind);
    }

    @Override
    default boolean hasSynced() {
        return sync().hasSynced();
    }

    /** Whether every policy and every edge is known. */
    default boolean hasListedControlKinds() {
        return sync().hasListedControlKinds();
    }

    default List<String> edgeNames(TransportType transport) {
        return edges().stream()
                .filter(edge -> edge.transport() == transport)
                .map(EdgeClusterSpec::name)
                .toList();
    }

    /** Push for an edge without an EdgeCluster, whose copies then find no connection. */
    default TransportType transport(String name) {
        return edge(name).map(EdgeClusterSpec::transport).orElse(TransportType.PUSH);
    }

    @Override
    default Optional<SelectionCandidate> candidate(HubObject object) {
        HubObject namespace =
                get(ObjectKey.ofNamespace(object.key().namespace())).orElse(null);
        MatchResult inTeamNamespace = isGranted(object.key().namespace());
        return discovery()
                .find(object.key().kind())
                .map(resource ->
                        MatchingPolicies.candidate(object, resource, namespace, inTeamNamespace, helmRecords()));
    }

    @Override
    default NamespaceGrants grantsOf(String namespace) {
        if (grants().isEmpty()) {
            return NamespaceGrants.NONE;
        }
        // Order matters: were the Namespace looked up first, its listing could finish before hasListed is read.
        boolean areNamespacesListed = hasListed(Kind.NAMESPACE);
        return grants().covering(
                        namespace, get(ObjectKey.ofNamespace(namespace)).orElse(null), areNamespacesListed);
    }

    /** The objects in other namespaces that a Secret may select, as the record of a release that a policy names. */
    default List<ObjectKey> selectedByHelmRecord(ObjectKey secret) {
        return HelmRecordIndex.releaseRecordedIn(secret)
                .filter(release -> policyIndex().ofAdmins().all().stream()
                        .anyMatch(policy -> policy.helmReleases().contains(release)))
                .map(helmRecords()::objectsOutside)
                .orElse(List.of());
    }

    /**
     * Orders bulk work by when its hub objects were last written, the latest first. After a start, what was edited
     * while Drover was down then goes ahead of the copies that only need checking.
     */
    default <T> List<T> latestFirst(Stream<T> items, Function<T, ObjectKey> source) {
        record Versioned<T>(T item, long version) {}
        return items.map(item -> new Versioned<>(
                        item,
                        get(source.apply(item))
                                .map(HubObject::resourceVersion)
                                .map(CopyIndex::versionOf)
                                .orElse(0L)))
                .sorted(Comparator.comparingLong(each -> -each.version()))
                .map(Versioned::item)
                .toList();
    }

    /** Whether an object is a Helm hook that is no longer to be created. */
    default boolean isExpiredHook(ObjectKey key) {
        return get(key).filter(HookAnnotations::isExpired).isPresent();
    }

    /**
     * Whether an object's Namespace is known to be gone. Where a Namespace's finalizers were removed by force, its
     * objects stay in etcd, and the API server goes on listing them.
     */
    default boolean isInDeletedNamespace(ObjectKey key) {
        // Order matters: were the Namespace looked up first, its listing could finish before hasListed is read.
        return key.isNamespaced()
                && hasListed(Kind.NAMESPACE)
                && get(ObjectKey.ofNamespace(key.namespace())).isEmpty();
    }

    /** Whether a CRD defines the kind. */
    default boolean isCustom(Kind kind) {
        return crds().has(kind);
    }

    default boolean isSuspended(String edge) {
        return edge(edge).filter(EdgeClusterSpec::isSuspended).isPresent();
    }

    default boolean hasStatusSubresource(Kind kind) {
        return discovery().find(kind).filter(ApiResource::hasStatus).isPresent();
    }

    /** Whether a complete listing of the CRDs has none for this kind. */
    default boolean lacksCrd(Kind kind) {
        return syncState(Kind.CRD).isComplete() && !isCustom(kind);
    }
}
