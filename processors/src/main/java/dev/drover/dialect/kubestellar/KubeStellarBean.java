package dev.drover.dialect.kubestellar;

import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.spi.DialectContext;
import dev.drover.spi.HubView;
import dev.drover.spi.HubWrite;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The Camel bean {@code kubestellar}, which maps a changed key to the keys to requeue, and computes each key's next
 * write to the hub. The routes of {@code kubestellar.yaml} call it from many threads. It remembers which policies last
 * requested each object's status, so that the end of a request is noticed too; {@code work:status} records that, one
 * exchange per key. Nothing is stored, since a restart reconciles every label and every CombinedStatus on the hub.
 */
public final class KubeStellarBean {
    private static final Duration DELAY_PER_ENTRY = Duration.ofMillis(2);
    private static final Duration MIN_DELAY = Duration.ofMillis(500);
    private static final Duration MAX_DELAY = Duration.ofSeconds(30);

    /** Everything about a policy that determines which status returns for its objects. */
    private record PolicyState(Policy policy, PlacementDecision decision, long collectorEdits) {}

    /** The policies that may request one object's status, and the CombinedStatuses that the object should have. */
    private record Requested(Set<ObjectKey> policies, List<CombinedStatusJob> combined) {}

    private final DialectContext context;
    private final HubView hub;
    private final KubeStellarRenderer renderer;
    private final StatusCollectorCache collectors;
    private final Map<ObjectKey, PolicyState> lastPolicies = new ConcurrentHashMap<>();
    private final Map<ObjectKey, Requested> requests = new ConcurrentHashMap<>();
    private final Map<ObjectKey, CombinedStatusJob> jobs = new ConcurrentHashMap<>();

    KubeStellarBean(DialectContext context, KubeStellarRenderer renderer, StatusCollectorCache collectors) {
        this.context = context;
        this.hub = context.hub();
        this.renderer = renderer;
        this.collectors = collectors;
    }

    /** The edge that a ManagedCluster or a properties ConfigMap describes, if any. */
    public List<String> edgesOf(ObjectKey key) {
        boolean describesEdge =
                key.is(KubeStellarKinds.CLUSTER) || key.namespace().equals(KubeStellarKinds.PROPERTIES);
        return describesEdge ? List.of(key.name()) : List.of();
    }

    /** Every object that a KubeStellar policy selects, or may select. */
    public Set<ObjectKey> selectedObjects() {
        Set<ObjectKey> objects = new HashSet<>();
        BindingPolicy.among(hub.policies().values()).forEach(policy -> objects.addAll(context.objectsOf(policy.key())));
        return objects;
    }

    public List<ObjectKey> transforms() {
        return hub.keys(KubeStellarKinds.TRANSFORM);
    }

    public List<ObjectKey> policiesUsing(ObjectKey collector) {
        return BindingPolicy.among(hub.policies().values())
                .filter(policy -> policy.allModulations().collectors().contains(collector.name()))
                .map(Policy::key)
                .toList();
    }

    /** Records a policy's state. If that has changed, returns the objects whose status it requests or requested. */
    public Set<ObjectKey> recordPolicyChange(ObjectKey key) {
        if (!KubeStellarKinds.isPolicy(key)) {
            return Set.of();
        }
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

    /** The Bindings to reconcile for a key. The policy's own key covers an object that the policy has dropped. */
    public List<ObjectKey> bindingsOf(ObjectKey key) {
        Stream<ObjectKey> policies = key.is(KubeStellarKinds.POLICY) || key.is(KubeStellarKinds.BINDING)
                ? Stream.of(key)
                : context.policiesOf(key).stream()
                        .map(Policy::key)
                        .filter(policy -> policy.is(KubeStellarKinds.POLICY));
        return policies.map(BindingBuilder::keyOf).toList();
    }

    /** The key of a policy's Binding, if the hub lacks that Binding. */
    public List<ObjectKey> missingBinding(ObjectKey policy) {
        ObjectKey binding = BindingBuilder.keyOf(policy);
        return hub.get(binding).isEmpty() ? List.of(binding) : List.of();
    }

    /** How long a Binding's changes are batched. Each object's status changes it, so a large Binding waits longer. */
    public Duration bindingDelay(ObjectKey binding) {
        int bytes = hub.get(binding).map(each -> each.content().text().length()).orElse(0);
        Duration span = MIN_DELAY.plus(DELAY_PER_ENTRY.multipliedBy(bytes / 128));
        return span.compareTo(MAX_DELAY) < 0 ? span : MAX_DELAY;
    }

    /** Whether an object has KubeStellar's status labels or may need them, or is a policy that is being deleted. */
    public boolean mayNeedMarkerWrite(ObjectKey key) {
        Predicate<HubObject> isDue = KubeStellarKinds.isPolicy(key) ? HubObject::isDeleting : StatusLabels::areOn;
        return requests.containsKey(key) || hub.get(key).filter(isDue).isPresent();
    }

    /** Records which CombinedStatuses an object needs, and returns the jobs that a change of this key affects. */
    public Set<CombinedStatusJob> trackCombinedStatuses(ObjectKey key) {
        if (key.equals(ObjectKey.ofNamespace(KubeStellarKinds.REPORTS))) {
            return jobs.values().stream()
                    .filter(each -> !each.object().isNamespaced())
                    .collect(Collectors.toSet());
        }
        if (key.is(KubeStellarKinds.COMBINED)) { // A CombinedStatus that should exist, or else the stored one.
            Optional<CombinedStatusJob> job =
                    Optional.ofNullable(jobs.get(key)).or(() -> hub.get(key).flatMap(CombinedStatusJob::read));
            return job.map(Set::of).orElse(Set.of());
        }
        return track(key);
    }

    /** Records the current requests for an object, and returns the CombinedStatuses that it needs or last needed. */
    private Set<CombinedStatusJob> track(ObjectKey key) {
        Set<ObjectKey> policies = BindingPolicy.among(context.policiesOf(key))
                .filter(policy -> policy.allModulations().wantsReturn())
                .map(Policy::key)
                .collect(Collectors.toUnmodifiableSet());
        List<CombinedStatusJob> now =
                hub.get(key).map(each -> CombinedStatusJob.of(each, context)).orElse(List.of());
        Requested before = policies.isEmpty() ? requests.remove(key) : requests.put(key, new Requested(policies, now));
        Set<CombinedStatusJob> all = new HashSet<>(now);
        all.addAll(before == null ? List.of() : before.combined());
        all.forEach(each -> jobs.compute(each.key(), (same, old) -> now.contains(each) ? each : null));
        return all;
    }

    /** The next write to a Binding, to the status of a CustomTransform, or to the markers of any other object. */
    public HubWrite nextWrite(ObjectKey key) {
        if (key.is(KubeStellarKinds.BINDING)) {
            return BindingBuilder.nextWrite(key, context);
        }
        HubObject object = hub.get(key).orElse(null);
        if (object == null) {
            return new HubWrite.None();
        }
        if (KubeStellarKinds.isPolicy(key)) {
            return BindingPolicy.removeUpstreamFinalizers(object);
        }
        if (!key.is(KubeStellarKinds.TRANSFORM)) {
            return StatusLabels.nextWrite(object, context);
        }
        return hub.hasListed(KubeStellarKinds.TRANSFORM)
                ? HubWrite.Status.unlessStored(object, renderer.transforms(hub).status(object), List.of())
                : new HubWrite.Wait();
    }

    /** Whether a job is a CombinedStatus whose collectors have taken many steps before. */
    public boolean isCostly(Object job) {
        return job instanceof CombinedStatusJob combined && combined.isCostly(context, collectors);
    }

    /** The next write that needs CEL: to a CombinedStatus, or to the status of the StatusCollector with this key. */
    public HubWrite nextQueryWrite(Object job) {
        return job instanceof CombinedStatusJob combined
                ? combined.nextWrite(context, collectors)
                : collectors.nextWrite((ObjectKey) job, hub);
    }
}
