package dev.drover.dialect.kubestellar;

import dev.drover.core.HubObject;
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
 * Remembers which KubeStellar policies last requested each object's status, so that the end of a request is noticed
 * too. The threads of {@code work:status} call it, one exchange per key. Nothing is stored, since a restart reconciles
 * every label and every CombinedStatus on the hub.
 */
final class StatusReturnTracker {
    /** Everything about a policy that determines which status returns for its objects. */
    private record PolicyState(Policy policy, PlacementDecision decision, long collectorEdits) {}

    /** The policies that may request one object's status, and the CombinedStatuses that the object should have. */
    private record Requested(Set<ObjectKey> policies, List<CombinedStatusJob> combined) {}

    private final DialectContext context;
    private final HubView hub;
    private final Map<ObjectKey, PolicyState> lastPolicies = new ConcurrentHashMap<>();
    private final Map<ObjectKey, Requested> requests = new ConcurrentHashMap<>();
    private final Map<ObjectKey, CombinedStatusJob> byKey = new ConcurrentHashMap<>();

    StatusReturnTracker(DialectContext context) {
        this.context = context;
        this.hub = context.hub();
    }

    /** Records a policy's state. If that has changed, returns the objects whose status it requests or requested. */
    Set<ObjectKey> recordPolicyChange(ObjectKey key) {
        PolicyState now = BindingPolicy.find(hub, key)
                .filter(policy -> policy.allModulations().wantsReturn())
                .map(each -> new PolicyState(each, context.decision(each), hub.editCount(KubeStellarKinds.COLLECTOR)))
                .orElse(null);
        if (Objects.equals(now, now == null ? lastPolicies.remove(key) : lastPolicies.put(key, now))) {
            return Set.of();
        }
        Set<ObjectKey> objects = new HashSet<>(now == null ? List.of() : context.objectsOf(key));
        requests.forEach((object, last) -> {
            if (last.policies().contains(key)) {
                objects.add(object);
            }
        });
        return objects;
    }

    /** Records the current requests for an object, and returns the CombinedStatuses that it needs or last needed. */
    Set<CombinedStatusJob> track(ObjectKey key) {
        Set<ObjectKey> policies = BindingPolicy.among(context.policiesOf(key))
                .filter(policy -> policy.allModulations().wantsReturn())
                .map(Policy::key)
                .collect(Collectors.toUnmodifiableSet());
        Optional<HubObject> object = hub.get(key);
        List<CombinedStatusJob> now =
                object.map(each -> CombinedStatusJob.of(each, context)).orElse(List.of());
        Requested before = policies.isEmpty() ? requests.remove(key) : requests.put(key, new Requested(policies, now));
        Set<CombinedStatusJob> all = new HashSet<>(now);
        all.addAll(before == null ? List.of() : before.combined());
        all.forEach(each -> byKey.compute(each.key(), (same, old) -> now.contains(each) ? each : null));
        return all;
    }

    Set<CombinedStatusJob> ofClusterScope() {
        return byKey.values().stream()
                .filter(each -> !each.object().isNamespaced())
                .collect(Collectors.toSet());
    }

    boolean isRequested(ObjectKey object) {
        return requests.containsKey(object);
    }

    /** The job of the CombinedStatus with this key, if one should exist or else if one is stored on the hub. */
    Optional<CombinedStatusJob> find(ObjectKey key) {
        return Optional.ofNullable(byKey.get(key)).or(() -> hub.get(key).flatMap(CombinedStatusJob::read));
    }
}
