package dev.drover.state;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Collectors;

/**
 * Indexes which hub objects depend on which others: a workload on what its pod template names, and a custom object on
 * its CRD. The {@link HubCache} writes it under its own lock, and any thread may read it.
 */
public final class DependencyIndex {
    @GuardedBy("this")
    private final Map<ObjectKey, Set<ObjectKey>> named = new HashMap<>();

    @GuardedBy("this")
    private final Map<ObjectKey, Set<ObjectKey>> namedBy = new HashMap<>();

    private final ChangeLog<ObjectKey> changes = new ChangeLog<>();

    /** Counts the changes by the hash of the dependency's namespace. A collision only costs a cached answer. */
    private final AtomicLongArray versions = new AtomicLongArray(1024);

    private final HubQueries hub;
    private final CrdIndex crds;

    DependencyIndex(HubQueries hub, CrdIndex crds) {
        this.hub = hub;
        this.crds = crds;
    }

    /** Call this after the cache shows the edit, so that whoever sees the new version also sees its cause. */
    void recordEdit(ObjectKey key, Set<ObjectKey> references) {
        Set<ObjectKey> affected = replace(key, references);
        if (hub.policyIndex().doesAnySendDependencies()) {
            crds.definitionOf(key.kind()).ifPresent(affected::add);
            // The labels of a Namespace, and a grant of it, decide which of its custom objects are selected.
            if (key.is(Kind.NAMESPACE) || key.is(Kind.EDGE_GRANT)) {
                affected.addAll(crds.definitions());
                affected.add(key);
            }
            affected.addAll(dependenciesOf(hub.selectedByHelmRecord(key)));
            append(affected);
        }
    }

    /** Helm's records are Secrets, so their first listing can change which objects are selected. */
    void recordSecretsListed() {
        if (hub.policyIndex().doesAnySendDependencies()) {
            append(dependenciesOf(hub.helmRecords().objects()));
        }
    }

    /** The versions rise first, or a cursor's reader could find its cached answer still valid. */
    private void append(Set<ObjectKey> affected) {
        affected.forEach(key -> versions.incrementAndGet(slotOf(key)));
        changes.append(affected);
    }

    private int slotOf(ObjectKey key) {
        return Math.floorMod(key.namespace().hashCode(), versions.length());
    }

    /** Returns the object's new references together with its old ones. */
    private synchronized Set<ObjectKey> replace(ObjectKey referrer, Set<ObjectKey> references) {
        Set<ObjectKey> before = references.isEmpty() ? named.remove(referrer) : named.put(referrer, references);
        Set<ObjectKey> affected = new HashSet<>(references);
        for (ObjectKey key : before == null ? Set.<ObjectKey>of() : before) {
            namedBy.computeIfPresent(key, (same, keys) -> keys.remove(referrer) && keys.isEmpty() ? null : keys);
            affected.add(key);
        }
        references.forEach(
                key -> namedBy.computeIfAbsent(key, same -> new HashSet<>()).add(referrer));
        return affected;
    }

    private Set<ObjectKey> dependenciesOf(List<ObjectKey> keys) {
        Set<ObjectKey> needed = new HashSet<>();
        for (ObjectKey key : keys) {
            needed.addAll(referencesOf(key));
            crds.definitionOf(key.kind()).ifPresent(needed::add);
        }
        return needed;
    }

    /** The objects that would need this object on their edges. */
    public List<ObjectKey> dependentsOf(ObjectKey key) {
        return crds.definedBy(key).map(hub::keys).orElseGet(() -> referrersOf(key));
    }

    private synchronized Set<ObjectKey> referencesOf(ObjectKey referrer) {
        return named.getOrDefault(referrer, Set.of());
    }

    private synchronized List<ObjectKey> referrersOf(ObjectKey key) {
        return List.copyOf(namedBy.getOrDefault(key, Set.of()));
    }

    /** The kinds of which some object names another in a pod template. */
    public synchronized Set<Kind> referringKinds() {
        return named.keySet().stream().map(ObjectKey::kind).collect(Collectors.toSet());
    }

    /** Follows the objects that may have begun or ceased to be a dependency, while any policy sends dependencies. */
    public ChangeLog<ObjectKey>.Cursor newCursor() {
        return changes.newCursor();
    }

    /** Rises with each change in the object's namespace. A cached answer about the object is valid until then. */
    public long versionFor(ObjectKey key) {
        return versions.get(slotOf(key));
    }
}
