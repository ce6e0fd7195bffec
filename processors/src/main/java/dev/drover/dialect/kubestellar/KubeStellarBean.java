package dev.drover.dialect.kubestellar;

import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.spi.DialectContext;
import dev.drover.spi.HubView;
import dev.drover.spi.HubWrite;
import dev.drover.spi.Policy;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The bean {@code kubestellar}: from a key that has changed to those that follow from it, and to their next write. */
public final class KubeStellarBean {
    private static final Duration PER_ENTRY = Duration.ofMillis(2);
    private static final Duration SHORTEST = Duration.ofMillis(500);
    private static final Duration LONGEST = Duration.ofSeconds(30);

    private final DialectContext fleet;
    private final HubView hub;
    private final KubeStellarRenderer renderer;
    private final StatusCollectorCache collectors;
    private final StatusReturnTracker returns;

    KubeStellarBean(DialectContext fleet, KubeStellarRenderer renderer, StatusCollectorCache collectors) {
        this.fleet = fleet;
        this.hub = fleet.hub();
        this.renderer = renderer;
        this.collectors = collectors;
        this.returns = new StatusReturnTracker(fleet);
    }

    /** The edge that a ManagedCluster or a ConfigMap of properties speaks of. */
    public List<String> edgesOf(ObjectKey key) {
        return key.is(KubeStellarKinds.CLUSTER) || key.namespace().equals(KubeStellarKinds.PROPERTIES)
                ? List.of(key.name())
                : List.of();
    }

    /** Every object of the dialect's policies. */
    public Set<ObjectKey> selected() {
        Set<ObjectKey> objects = new HashSet<>();
        BindingPolicy.among(hub.policies().values()).forEach(policy -> objects.addAll(fleet.objectsOf(policy.key())));
        return objects;
    }

    public List<ObjectKey> transforms() {
        return hub.keys(KubeStellarKinds.TRANSFORM);
    }

    /** The policies that name a StatusCollector. */
    public List<ObjectKey> usersOf(ObjectKey collector) {
        return BindingPolicy.among(hub.policies().values())
                .filter(policy -> policy.utmost().collectors().contains(collector.name()))
                .map(Policy::key)
                .toList();
    }

    /** The objects for which a policy may now ask otherwise. One with no copy has nothing else to bring it back. */
    public Set<ObjectKey> reconsidered(ObjectKey key) {
        return KubeStellarKinds.isPolicy(key) ? returns.reconsidered(key) : Set.of();
    }

    /** The Bindings that are, or list, an object. One that a policy has let go of is told of by that policy's key. */
    public List<ObjectKey> bindingsOf(ObjectKey key) {
        Stream<ObjectKey> policies = key.is(KubeStellarKinds.POLICY) || key.is(KubeStellarKinds.BINDING)
                ? Stream.of(key)
                : fleet.policiesOf(key).stream().map(Policy::key).filter(policy -> policy.is(KubeStellarKinds.POLICY));
        return policies.map(Binding::keyOf).toList();
    }

    /** The Binding of a policy, if the hub has none. */
    public List<ObjectKey> missingBinding(ObjectKey policy) {
        ObjectKey binding = Binding.keyOf(policy);
        return hub.get(binding).isEmpty() ? List.of(binding) : List.of();
    }

    /** How long a Binding's changes are gathered. Each object's status changes it, so a large one waits longer. */
    public Duration gathering(ObjectKey binding) {
        int bytes = hub.get(binding).map(each -> each.content().text().length()).orElse(0);
        Duration span = SHORTEST.plus(PER_ENTRY.multipliedBy(bytes / 128));
        return span.compareTo(LONGEST) < 0 ? span : LONGEST;
    }

    /** Whether an object has marks of KubeStellar's, or may be due for some. */
    public boolean isMarked(ObjectKey key) {
        Predicate<HubObject> isDue = KubeStellarKinds.isPolicy(key) ? HubObject::isDeleting : StatusLabels::areOn;
        return returns.isAskedAbout(key) || hub.get(key).filter(isDue).isPresent();
    }

    /** The CombinedStatuses that an object is, should have, or had; or that may have been waiting for it. */
    public Set<CombinedStatus> combinedStatusesOf(ObjectKey key) {
        if (key.equals(ObjectKey.ofNamespace(KubeStellarKinds.REPORTS))) {
            return returns.ofClusterScope();
        }
        return key.is(KubeStellarKinds.COMBINED)
                ? returns.named(key).map(Set::of).orElse(Set.of())
                : returns.review(key);
    }

    /** The next write to a Binding, to the status of a CustomTransform, or to the marks of any other object. */
    public HubWrite amend(ObjectKey key) {
        if (key.is(KubeStellarKinds.BINDING)) {
            return Binding.amend(key, fleet);
        }
        HubObject object = hub.get(key).orElse(null);
        if (object == null) {
            return new HubWrite.None();
        }
        if (KubeStellarKinds.isPolicy(key)) {
            return BindingPolicy.removeUpstreamFinalizers(object);
        }
        if (!key.is(KubeStellarKinds.TRANSFORM)) {
            return StatusLabels.amend(object, fleet);
        }
        return hub.isKnown(KubeStellarKinds.TRANSFORM)
                ? HubWrite.Status.unlessStored(object, renderer.transforms(hub).status(object), List.of())
                : new HubWrite.Wait();
    }

    /** Whether a job is a CombinedStatus whose collectors have taken many steps before. */
    public boolean isCostly(Object job) {
        return job instanceof CombinedStatus combined && combined.isCostly(fleet, collectors);
    }

    /** The next write that takes CEL: to a CombinedStatus, or to the status of the StatusCollector with this key. */
    public HubWrite evaluate(Object job) {
        return job instanceof CombinedStatus combined
                ? combined.amend(fleet, collectors)
                : collectors.amend((ObjectKey) job, hub);
    }
}
