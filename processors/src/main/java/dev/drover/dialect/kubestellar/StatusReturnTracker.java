package dev.drover.dialect.kubestellar;

import dev.drover.core.ObjectKey;
import dev.drover.spi.DialectContext;
import dev.drover.spi.HubView;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Remembers what was last asked to return for each object, so that the end of a request is noticed too. A restart needs
 * none of it, since it looks at every label and every CombinedStatus on the hub.
 */
final class StatusReturnTracker {
    /** All about a policy that bears on what returns for its objects. */
    private record Basis(Policy policy, PlacementDecision choice, long collectorEdits) {}

    /** The policies that may ask for anything of one object, and the CombinedStatuses that it is to have. */
    private record Asked(Set<ObjectKey> policies, List<CombinedStatus> combined) {}

    private final DialectContext fleet;
    private final HubView hub;
    private final Map<ObjectKey, Basis> bases = new ConcurrentHashMap<>();
    private final Map<ObjectKey, Asked> asked = new ConcurrentHashMap<>();
    private final Map<ObjectKey, CombinedStatus> byKey = new ConcurrentHashMap<>();

    StatusReturnTracker(DialectContext fleet) {
        this.fleet = fleet;
        this.hub = fleet.hub();
    }

    /** The objects that a policy asks about, or did; none unless it has changed since this was last called. */
    Set<ObjectKey> reconsidered(ObjectKey key) {
        Basis now = BindingPolicy.find(hub, key)
                .filter(policy -> policy.utmost().wantsReturn())
                .map(policy -> new Basis(policy, fleet.choice(policy), hub.editsOf(KubeStellarKinds.COLLECTOR)))
                .orElse(null);
        if (Objects.equals(now, now == null ? bases.remove(key) : bases.put(key, now))) {
            return Set.of();
        }
        Set<ObjectKey> objects = new HashSet<>(now == null ? List.of() : fleet.objectsOf(key));
        asked.forEach((object, last) -> {
            if (last.policies().contains(key)) {
                objects.add(object);
            }
        });
        return objects;
    }

    /** Notes what is asked of an object now, and returns the CombinedStatuses that it is to have, or was. */
    Set<CombinedStatus> review(ObjectKey key) {
        Set<ObjectKey> policies = BindingPolicy.among(fleet.policiesOf(key))
                .filter(policy -> policy.utmost().wantsReturn())
                .map(Policy::key)
                .collect(Collectors.toUnmodifiableSet());
        List<CombinedStatus> now =
                hub.get(key).map(object -> CombinedStatus.of(object, fleet)).orElse(List.of());
        Asked before = policies.isEmpty() ? asked.remove(key) : asked.put(key, new Asked(policies, now));
        Set<CombinedStatus> all = new HashSet<>(now);
        all.addAll(before == null ? List.of() : before.combined());
        all.forEach(each -> byKey.compute(each.key(), (same, old) -> now.contains(each) ? each : null));
        return all;
    }

    Set<CombinedStatus> ofClusterScope() {
        return byKey.values().stream()
                .filter(each -> !each.object().isNamespaced())
                .collect(Collectors.toSet());
    }

    boolean isAskedAbout(ObjectKey object) {
        return asked.containsKey(object);
    }

    /** The CombinedStatus with a key: one that should be there, whatever has become of it, or else one that is. */
    Optional<CombinedStatus> named(ObjectKey key) {
        return Optional.ofNullable(byKey.get(key)).or(() -> hub.get(key).flatMap(CombinedStatus::read));
    }
}
