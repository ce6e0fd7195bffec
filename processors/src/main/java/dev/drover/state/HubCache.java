package dev.drover.state;

import com.github.benmanes.caffeine.cache.Cache;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.IdentityCaches;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.team.EdgeGrant;
import dev.drover.core.team.NamespaceGrants;
import dev.drover.placement.rules.AutoscalerKinds;
import dev.drover.placement.rules.PodTemplateReferences;
import dev.drover.spi.Dialect;
import dev.drover.spi.DialectSet;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The watch cache of all of the hub's objects. It keeps the parsed policies and edges, and its indexes, in step with
 * them. The hub's watches write it under its lock, and any thread may read it without one. Of an object that nothing
 * needs, it may hold {@linkplain HubObject#withoutContent only the metadata}.
 *
 * <p>Three counters invalidate what others cache. {@link #edits} rises <em>before</em> the cache shows an edit, so that
 * no copy is sent under a hub counter that lacks the edit. {@link #editCount} rises <em>after</em> the cache shows it,
 * and {@link #controlEdits} after the parsed edges and CRDs do. Read those two before the data.
 */
public final class HubCache implements HubQueries {
    private final String id;
    private final DialectSet dialects;
    private final Map<Kind, Map<ObjectKey, HubObject>> objects = new ConcurrentHashMap<>();
    private final Map<String, EdgeClusterSpec> edges = new ConcurrentHashMap<>();
    private final Cache<HubObject, Set<String>> savedChoices = IdentityCaches.create();
    private final Map<String, Set<ObjectKey>> keysByNamespace = new ConcurrentHashMap<>();
    private final PolicyIndex policies = new PolicyIndex();
    private final HubCacheSync sync;
    private final CrdIndex crds = new CrdIndex();
    private final GrantIndex grants = new GrantIndex();
    private final DependencyIndex dependencies = new DependencyIndex(this, crds);
    private final ScaleTargetIndex<ObjectKey> scaleTargets = new ScaleTargetIndex<>();
    private final HelmRecordIndex helmRecords = new HelmRecordIndex(() -> hasListed(Kind.SECRET));
    private final ChangeBus changes = new ChangeBus();
    private final AtomicLong edits = new AtomicLong();
    private final AtomicLong controlEdits = new AtomicLong();
    private final Map<Kind, Long> editsByKind = new ConcurrentHashMap<>();
    private final Set<Predicate<Kind>> contentReaders = new CopyOnWriteArraySet<>();
    private volatile Predicate<HubObject> mayNeedContent = object -> true;
    private volatile ApiDiscovery servedKinds = ApiDiscovery.EMPTY;

    public HubCache(String id, DialectSet dialects) {
        this.id = id;
        this.dialects = dialects;
        this.sync = new HubCacheSync(dialects.controlKinds());
    }

    /** Sets the test by which {@link #observe} keeps an object's content. It runs on event loops, and takes no lock. */
    public void keepContentIf(Predicate<HubObject> test) {
        mayNeedContent = test;
    }

    /** Like {@link #put}, but leaves out content that the cache does not have yet, and that nothing seems to need. */
    public Optional<ChangeEvent.Type> observe(HubObject object) {
        boolean keepsContent =
                get(object.key()).filter(HubObject::hasContent).isPresent() || mayNeedContent.test(object);
        return store(object, keepsContent ? object : object.withoutContent());
    }

    /** Adds or replaces an object, with its content. Returns what kind of change that is, if any. */
    public Optional<ChangeEvent.Type> put(HubObject object) {
        return store(object, object);
    }

    /** Adds or replaces an object. The indexes learn from its content, but only its metadata stays. */
    public void putMetadata(HubObject object) {
        store(object, object.withoutContent());
    }

    /** Adds the content to an object of which the cache has this very version's metadata. A watch brings any other. */
    public synchronized void addContent(HubObject object) {
        HubObject cached = get(object.key()).orElse(null);
        if (cached != null
                && !cached.hasContent()
                && cached.uid().equals(object.uid())
                && cached.resourceVersion().equals(object.resourceVersion())) {
            put(object);
        }
    }

    /** Drops an object's content, unless the cache has another version by now. */
    public void dropContent(HubObject object) {
        HubObject metadata = object.withoutContent();
        synchronized (this) {
            if (get(object.key()).equals(Optional.of(object))) {
                store(object, metadata);
            }
        }
    }

    private synchronized Optional<ChangeEvent.Type> store(HubObject object, HubObject kept) {
        ObjectKey key = object.key();
        HubObject before = get(key).orElse(null);
        if (kept.equals(before)) {
            return Optional.empty();
        }
        boolean isEdit = before == null || !before.revision().equals(object.revision());
        boolean changesForm = before != null && before.hasContent() != kept.hasContent();
        Map<String, NamespaceGrants> grantsBefore = isEdit ? grantsAtStake(key, before, object) : Map.of();
        if (isEdit) {
            countEdit(key);
            parse(key, object);
            AutoscalerKinds.targetOf(key, object.content()).ifPresent(workload -> scaleTargets.put(key, workload));
        }
        if (isEdit || changesForm) {
            helmRecords.update(key, kept);
        }
        objects.computeIfAbsent(key.kind(), kind -> new ConcurrentHashMap<>()).put(key, kept);
        if (before == null && key.isNamespaced()) {
            keysByNamespace
                    .computeIfAbsent(key.namespace(), same -> ConcurrentHashMap.newKeySet())
                    .add(key);
        }
        if (isEdit) {
            afterEdit(key, PodTemplateReferences.of(object), grantsBefore);
        } else if (changesForm && HelmRecordIndex.releaseRecordedIn(key).isPresent()) {
            dependencies.recordEdit(key, Set.of()); // A record selects objects only while it can be read.
        }
        return Optional.of(isEdit || changesForm ? ChangeEvent.Type.CHANGED : ChangeEvent.Type.STATUS);
    }

    public synchronized void remove(ObjectKey key) {
        Map<String, NamespaceGrants> grantsBefore = grantsAtStake(key, get(key).orElse(null), null);
        countEdit(key);
        objects.getOrDefault(key.kind(), new HashMap<>()).remove(key);
        keysByNamespace.computeIfPresent(
                key.namespace(), (same, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
        parse(key, null);
        helmRecords.update(key, null);
        afterEdit(key, Set.of(), grantsBefore);
    }

    /** Sets all that the hub serves. Returns the policies in which that reveals or clears an error. */
    public synchronized List<ObjectKey> setServedKinds(ApiDiscovery discovered) {
        if (discovered.equals(servedKinds)) {
            return List.of();
        }
        servedKinds = discovered;
        List<ObjectKey> changed = policies().values().stream()
                .filter(policy -> !policy.checkedAgainst(discovered).equals(policy))
                .map(Policy::key)
                .toList();
        for (ObjectKey key : changed) {
            countEdit(key);
            parse(key, get(key).orElseThrow());
        }
        return changed;
    }

    public void setDiscovery(ApiDiscovery discovery) {
        sync.setDiscovery(discovery);
    }

    /** Records how far the listing of a kind has come, and returns whether that is a change. */
    public boolean setListing(Kind kind, CacheSyncState listing) {
        boolean wereSecretsListed = hasListed(Kind.SECRET);
        boolean hasChanged = sync.set(kind, listing);
        if (!wereSecretsListed && hasListed(Kind.SECRET)) {
            dependencies.recordSecretsListed();
        }
        return hasChanged;
    }

    /** Forgets what an autoscaler scaled if the hub no longer has it, and returns whether that is so. */
    public synchronized boolean forgetIfDeleted(ObjectKey autoscaler) {
        boolean isDeleted = get(autoscaler).isEmpty();
        if (isDeleted) {
            scaleTargets.forget(autoscaler);
        }
        return isDeleted;
    }

    /** Counts a change of an object in {@link #edits}, unless the object is one of Drover's own records. */
    public void countEdit(ObjectKey key) {
        boolean isRecord = key.namespace().equals(Ownership.SYSTEM_NAMESPACE)
                ? !key.is(Kind.SECRET) // A Secret there may hold an edge's values.
                : dialects.isInformational(key.kind()) || key.ownNamespace().startsWith(Ownership.MIRROR_PREFIX);
        if (!isRecord) {
            edits.incrementAndGet();
        }
    }

    @GuardedBy("this")
    private void parse(ObjectKey key, @Nullable HubObject object) {
        Dialect dialect = dialects.of(key.kind()).orElse(null);
        if (dialect != null) {
            policies.put(key, object == null ? null : dialect.policy(object).checkedAgainst(servedKinds));
        }
        if (key.is(Kind.EDGE)) {
            edges.compute(key.name(), (same, old) -> object == null ? null : EdgeClusterSpec.of(object));
        } else if (key.is(Kind.EDGE_GRANT)) {
            grants.put(key.name(), object == null ? null : EdgeGrant.of(object));
        } else if (key.is(Kind.CRD) && object != null) {
            crds.put(object);
        } else if (key.is(Kind.CRD)) {
            crds.remove(key);
        }
        boolean hasOwnVersion = dialect != null || key.is(Kind.EDGE_GRANT);
        if (key.is(Kind.CRD) || (!hasOwnVersion && dialects.controlKinds().contains(key.kind()))) {
            controlEdits.incrementAndGet();
        }
    }

    /** The present grants of each namespace for which an edit of an EdgeGrant or a Namespace can change them. */
    private Map<String, NamespaceGrants> grantsAtStake(
            ObjectKey key, @Nullable HubObject before, @Nullable HubObject after) {
        if (!key.is(Kind.EDGE_GRANT)) {
            return key.is(Kind.NAMESPACE) ? Map.of(key.name(), grantsOf(key.name())) : Map.of();
        }
        Set<String> namespaces = new HashSet<>();
        Stream.of(before, after).filter(Objects::nonNull).map(EdgeGrant::of).forEach(grant -> {
            namespaces.addAll(grant.namespaces());
            grant.namespaceSelector()
                    .ifPresent(selector -> objects.getOrDefault(Kind.NAMESPACE, Map.of()).values().stream()
                            .filter(namespace -> selector.test(namespace.labels()) != MatchResult.NO)
                            .forEach(namespace -> namespaces.add(namespace.key().name())));
        });
        return namespaces.stream().collect(Collectors.toMap(name -> name, this::grantsOf));
    }

    @GuardedBy("this")
    private void afterEdit(ObjectKey key, Set<ObjectKey> references, Map<String, NamespaceGrants> grantsBefore) {
        grants.recordChange(grantsBefore.keySet().stream()
                .filter(namespace -> !grantsOf(namespace).equals(grantsBefore.get(namespace)))
                .toList());
        editsByKind.merge(key.kind(), 1L, Long::sum);
        if (key.is(Kind.SECRET) && key.namespace().equals(Ownership.SYSTEM_NAMESPACE)) {
            controlEdits.incrementAndGet(); // The Secret may hold an edge's values.
        }
        dependencies.recordEdit(key, references);
    }

    /** How many edits of the hub, and choices of edges, there have been since the start. */
    long edits() {
        return edits.get();
    }

    @Override
    public long controlEdits() {
        return controlEdits.get();
    }

    @Override
    public long editCount(Kind kind) {
        return editsByKind.getOrDefault(kind, 0L);
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public DialectSet dialects() {
        return dialects;
    }

    @Override
    public ChangeBus changes() {
        return changes;
    }

    @Override
    public Optional<HubObject> get(ObjectKey key) {
        return Optional.ofNullable(objects.getOrDefault(key.kind(), Map.of()).get(key));
    }

    @Override
    public Stream<ObjectKey> keys() {
        return objects.values().stream().flatMap(ofKind -> ofKind.keySet().stream());
    }

    @Override
    public List<ObjectKey> keys(Kind kind) {
        return List.copyOf(objects.getOrDefault(kind, Map.of()).keySet());
    }

    @Override
    public List<ObjectKey> keysIn(String namespace) {
        return List.copyOf(keysByNamespace.getOrDefault(namespace, Set.of()));
    }

    @Override
    public int count(Kind kind) {
        return objects.getOrDefault(kind, Map.of()).size();
    }

    @Override
    public Map<ObjectKey, Policy> policies() {
        return policies.byKey();
    }

    @Override
    public PolicyIndex policyIndex() {
        return policies;
    }

    @Override
    public List<Policy> policiesWithDependencies() {
        return policies.everyone().withDependencies();
    }

    @Override
    public List<Policy> policiesWithRollout() {
        return policies.everyone().withRollout();
    }

    @Override
    public List<EdgeClusterSpec> edges() {
        return List.copyOf(edges.values());
    }

    @Override
    public Set<String> savedEdges(ObjectKey policy) {
        return get(policy)
                .map(object -> savedChoices.get(object, PlacementDecision::savedIn))
                .orElse(Set.of());
    }

    @Override
    public int edgeCount() {
        return edges.size();
    }

    @Override
    public Optional<EdgeClusterSpec> edge(String name) {
        return Optional.ofNullable(edges.get(name));
    }

    @Override
    public GrantIndex grants() {
        return grants;
    }

    @Override
    public CrdIndex crds() {
        return crds;
    }

    @Override
    public DependencyIndex dependencies() {
        return dependencies;
    }

    @Override
    public HelmRecordIndex helmRecords() {
        return helmRecords;
    }

    @Override
    public ScaleTargetIndex<ObjectKey> scaleTargets() {
        return scaleTargets;
    }

    @Override
    public ApiDiscovery servedKinds() {
        return servedKinds;
    }

    @Override
    public Set<Predicate<Kind>> contentReaders() {
        return contentReaders;
    }

    @Override
    public HubCacheSync sync() {
        return sync;
    }
}
