package dev.drover.state;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.copy.HookAnnotations;
import dev.drover.placement.rules.AutoscalerKinds;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.placement.rules.PodTemplateReferences;
import dev.drover.spi.DialectSet;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hub's objects, with its policies, edges and CRDs read as they arrive. */
public final class HubCache implements HubQueries {

    private final String id;
    private final DialectSet dialects;
    private final Map<Kind, Map<ObjectKey, HubObject>> objects = new ConcurrentHashMap<>();
    private final HubCacheSync listings;
    private final Map<Kind, Long> editsByKind = new ConcurrentHashMap<>();
    private final Map<String, EdgeClusterSpec> edges = new ConcurrentHashMap<>();
    private final ChangeBus changes = new ChangeBus();
    private final CrdIndex customKinds = new CrdIndex();
    private volatile Map<ObjectKey, Policy> policies = Map.of();
    private volatile List<Policy> senders = List.of();
    private volatile List<Policy> staged = List.of();
    private volatile ApiDiscovery servedKinds = ApiDiscovery.EMPTY;
    private final ReferenceIndex referrers = new ReferenceIndex();
    private final ChangeLog<ObjectKey> dependencyChanges = new ChangeLog<>();
    private final ScaleTargetIndex scaleTargets = new ScaleTargetIndex();
    private final HelmRecordIndex helmRecords = new HelmRecordIndex(() -> isKnown(Kind.SECRET));
    private final AtomicLong edits = new AtomicLong();
    private final AtomicLong steeringEdits = new AtomicLong();

    public HubCache(String id, DialectSet dialects) {
        this.id = id;
        this.dialects = dialects;
        this.listings = new HubCacheSync(dialects.steeringKinds());
    }

    /** Says what changed, if anything did. */
    public synchronized Optional<ChangeEvent.Type> put(HubObject object) {
        ObjectKey key = object.key();
        HubObject before = get(key).orElse(null);
        if (object.equals(before)) {
            return Optional.empty();
        }
        boolean isEdit = before == null || !before.revision().equals(object.revision());
        if (isEdit) {
            countEdit(key);
            read(key, object);
            helmRecords.update(key, object);
            AutoscalerKinds.targetOf(object).ifPresent(workload -> scaleTargets.put(key, workload));
        }
        objects.computeIfAbsent(key.kind(), kind -> new ConcurrentHashMap<>()).put(key, object);
        if (isEdit) {
            refer(key, PodTemplateReferences.of(object));
        }
        return Optional.of(isEdit ? ChangeEvent.Type.CHANGED : ChangeEvent.Type.STATUS);
    }

    @Override
    public boolean isExpiredHook(ObjectKey key) {
        return get(key).filter(HookAnnotations::isExpired).isPresent();
    }

    public synchronized void remove(ObjectKey key) {
        countEdit(key);
        objects.getOrDefault(key.kind(), new HashMap<>()).remove(key);
        read(key, null);
        helmRecords.update(key, null);
        refer(key, Set.of());
    }

    /** Called once the store shows the change, so that whoever sees the touch also sees its cause. */
    private void refer(ObjectKey key, Set<ObjectKey> named) {
        editsByKind.merge(key.kind(), 1L, Long::sum);
        if (key.is(Kind.SECRET)
                && key.namespace().equals(Ownership.SYSTEM_NAMESPACE)) { // It may hold an edge's values.
            steeringEdits.incrementAndGet();
        }
        Set<ObjectKey> concerned = referrers.put(key, named);
        if (!senders.isEmpty()) {
            customKinds.definitionOf(key.kind()).ifPresent(concerned::add);
            if (key.is(Kind.NAMESPACE)) { // Its labels can select the custom objects in it.
                concerned.addAll(customKinds.definitions());
                concerned.add(key);
            }
            concerned.addAll(dependenciesOf(helmRecords.objectsDependingOn(key)));
            dependencyChanges.append(concerned);
        }
    }

    /** What these objects would need on their edges. */
    private Set<ObjectKey> dependenciesOf(List<ObjectKey> keys) {
        Set<ObjectKey> needed = new HashSet<>();
        for (ObjectKey key : keys) {
            get(key).map(PodTemplateReferences::of).ifPresent(needed::addAll);
            customKinds.definitionOf(key.kind()).ifPresent(needed::add);
        }
        return needed;
    }

    @Override
    public HelmRecordIndex helmRecords() {
        return helmRecords;
    }

    @Override
    public ChangeLog<ObjectKey>.Cursor newDependencyCursor() {
        return dependencyChanges.newCursor();
    }

    @Override
    public long dependencyVersion() {
        return dependencyChanges.version();
    }

    @Override
    public ScaleTargetIndex scaleTargets() {
        return scaleTargets;
    }

    /** Drops the record of what an autoscaler scaled once the hub no longer has it, and returns whether that is so. */
    public synchronized boolean forgetIfDeleted(ObjectKey autoscaler) {
        boolean isDeleted = get(autoscaler).isEmpty();
        if (isDeleted) {
            scaleTargets.forget(autoscaler);
        }
        return isDeleted;
    }

    @Override
    public List<ObjectKey> needing(ObjectKey key) {
        return customKinds.definedBy(key).map(this::keys).orElseGet(() -> referrers.of(key));
    }

    @Override
    public Set<Kind> referringKinds() {
        return referrers.kinds();
    }

    @Override
    public List<Policy> senders() {
        return senders;
    }

    @Override
    public List<Policy> staged() {
        return staged;
    }

    /** Rises before the store shows an edit of the hub or a choice of edges. Drover's own records do not count. */
    long edits() {
        return edits.get();
    }

    @Override
    public long steeringEdits() {
        return steeringEdits.get();
    }

    /** Counts a change of the object with this key in {@link #edits}. */
    public void countEdit(ObjectKey key) {
        boolean isRecord = key.namespace().equals(Ownership.SYSTEM_NAMESPACE)
                ? !key.is(Kind.SECRET) // That may hold an edge's values.
                : dialects.isRecord(key.kind());
        if (!isRecord) {
            edits.incrementAndGet();
        }
    }

    private void read(ObjectKey key, @Nullable HubObject object) {
        dialects.of(key.kind()).ifPresent(dialect -> {
            Map<ObjectKey, Policy> next = new TreeMap<>(policies);
            next.compute(
                    key,
                    (same, old) ->
                            object == null ? null : dialect.policy(object).checkedAgainst(servedKinds));
            senders = next.values().stream().filter(Policy::sendsDependencies).toList();
            staged = next.values().stream()
                    .filter(policy ->
                            policy.rollout().isPresent() || !policy.after().isEmpty())
                    .toList();
            policies = Collections.unmodifiableMap(next);
        });
        if (key.is(Kind.EDGE)) {
            edges.compute(key.name(), (same, old) -> object == null ? null : EdgeClusterSpec.of(object));
        } else if (key.is(Kind.DEFINITION) && object != null) {
            customKinds.put(object);
        } else if (key.is(Kind.DEFINITION)) {
            customKinds.remove(key);
        }
        if (key.is(Kind.DEFINITION) || dialects.steeringKinds().contains(key.kind())) {
            steeringEdits.incrementAndGet();
        }
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public ChangeBus changes() {
        return changes;
    }

    @Override
    public DialectSet dialects() {
        return dialects;
    }

    @Override
    public Optional<HubObject> get(ObjectKey key) {
        return Optional.ofNullable(objects.getOrDefault(key.kind(), Map.of()).get(key));
    }

    @Override
    public Optional<SelectionCandidate> subject(HubObject object) {
        HubObject namespace =
                get(ObjectKey.ofNamespace(object.key().namespace())).orElse(null);
        return catalog()
                .find(object.key().kind())
                .map(resource -> MatchingPolicies.subject(object, resource, namespace, helmRecords));
    }

    @Override
    public boolean isInDeletedNamespace(ObjectKey key) {
        return key.isNamespaced()
                && isKnown(Kind.NAMESPACE) // Asked first, or the listing could finish between a miss and this check.
                && get(ObjectKey.ofNamespace(key.namespace())).isEmpty();
    }

    @Override
    public List<ObjectKey> keys(Kind kind) {
        return List.copyOf(objects.getOrDefault(kind, Map.of()).keySet());
    }

    @Override
    public boolean isKnown(Kind kind) {
        return listings.wasEverComplete(kind);
    }

    @Override
    public long editsOf(Kind kind) {
        return editsByKind.getOrDefault(kind, 0L);
    }

    @Override
    public int count(Kind kind) {
        return objects.getOrDefault(kind, Map.of()).size();
    }

    @Override
    public Stream<ObjectKey> keys() {
        return objects.values().stream().flatMap(ofKind -> ofKind.keySet().stream());
    }

    /** The same instance until a policy changes. */
    @Override
    public Map<ObjectKey, Policy> policies() {
        return policies;
    }

    @Override
    public List<EdgeClusterSpec> edges() {
        return List.copyOf(edges.values());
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
    public boolean isCustom(Kind kind) {
        return customKinds.has(kind);
    }

    @Override
    public boolean definesGroup(String group) {
        return customKinds.hasGroup(group);
    }

    @Override
    public boolean hasStatusSubresource(Kind kind) {
        return catalog().find(kind).filter(ApiResource::hasStatus).isPresent();
    }

    @Override
    public boolean declaresConditions(Kind kind) {
        return customKinds.declaresConditions(kind);
    }

    @Override
    public boolean lacksDefinition(Kind kind) {
        return listing(Kind.DEFINITION).isComplete() && !isCustom(kind);
    }

    @Override
    public ApiDiscovery catalog() {
        return listings.catalog();
    }

    public void setCatalog(ApiDiscovery discovery) {
        listings.setCatalog(discovery);
    }

    @Override
    public ApiDiscovery servedKinds() {
        return servedKinds;
    }

    /** Returns the policies in which that reveals or clears a mistake. Each of them changes as it would by an edit. */
    public synchronized List<ObjectKey> setServedKinds(ApiDiscovery discovered) {
        if (discovered.equals(servedKinds)) {
            return List.of();
        }
        servedKinds = discovered;
        List<ObjectKey> changed = policies.values().stream()
                .filter(policy -> !policy.checkedAgainst(discovered).equals(policy))
                .map(Policy::key)
                .toList();
        for (ObjectKey key : changed) {
            countEdit(key);
            read(key, get(key).orElseThrow());
        }
        return changed;
    }

    @Override
    public CacheSyncState listing(Kind kind) {
        return listings.of(kind);
    }

    /** Says whether that is news. */
    public boolean setListing(Kind kind, CacheSyncState listing) {
        boolean wereSecretsListed = isKnown(Kind.SECRET);
        boolean isNews = listings.set(kind, listing);
        if (!wereSecretsListed && isKnown(Kind.SECRET) && !senders.isEmpty()) {
            dependencyChanges.append(dependenciesOf(helmRecords.objects()));
        }
        return isNews;
    }

    @Override
    public List<ApiResource> unlisted() {
        return listings.unlisted();
    }

    @Override
    public boolean isSteeringComplete() {
        return listings.isSteeringComplete();
    }

    @Override
    public boolean isSettled() {
        return listings.isSettled();
    }
}
