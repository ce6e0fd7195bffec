package dev.drover.rollout;

import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.AutoscalerKinds;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.state.CopyState;
import dev.drover.state.HubQueries;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A policy and its objects at one moment. A turn is given for one of these, and covers nothing that came later. */
final class RolloutSnapshot {
    private final Policy policy;
    private final PlacementDecision decision;
    private final long epoch;
    private final Map<ObjectKey, HubObject> objects;
    private final String hash;
    private @Nullable List<HubObject> workloads;

    private RolloutSnapshot(
            Policy policy, PlacementDecision decision, long epoch, Map<ObjectKey, HubObject> objects, String hash) {
        this.policy = policy;
        this.decision = decision;
        this.epoch = epoch;
        this.objects = objects;
        this.hash = hash;
    }

    /** Empty while it is not known which edges or objects the policy has. */
    static Optional<RolloutSnapshot> of(Policy policy, PlacementIndex placements) {
        long epoch = placements.epoch(); // Read before all that it stands for.
        PlacementDecision decision = placements.choice(policy);
        if (!(decision instanceof PlacementDecision.Chosen)) {
            return Optional.empty();
        }
        HubQueries hub = placements.hub();
        Map<ObjectKey, HubObject> objects = new HashMap<>();
        Set<String> parts = new TreeSet<>();
        hub.get(policy.key()).ifPresent(object -> parts.add(object.revision()));
        for (ObjectKey key : placements.selections().objectsOf(policy.key())) {
            HubObject object = hub.get(key).orElse(null);
            MatchResult match = placements.selections().of(key).by(policy.key());
            if (match == MatchResult.UNKNOWN) {
                return Optional.empty();
            }
            if (object != null && match == MatchResult.YES) {
                objects.put(key, object);
                // The hash is shown in the policy's status, which may hold no digest of a Secret's value.
                parts.add(key.is(Kind.SECRET) ? object.uid() + object.resourceVersion() : object.revision());
                // Its Namespace's labels can decide which overrides apply.
                hub.get(ObjectKey.ofNamespace(key.namespace())).ifPresent(home -> parts.add(home.revision()));
            }
        }
        return Optional.of(new RolloutSnapshot(
                policy, decision, epoch, objects, new CanonicalJson(String.join("", parts)).hash()));
    }

    Policy policy() {
        return policy;
    }

    Set<String> edges() {
        return decision.edges();
    }

    CopyKey copyOn(String edge, ObjectKey source) {
        return decision.copyOn(edge, source);
    }

    Collection<HubObject> objects() {
        return objects.values();
    }

    /** The objects that ask for at least one replica on the hub, sorted. */
    synchronized List<HubObject> workloads() {
        if (workloads == null) {
            workloads = objects.values().stream()
                    .filter(object -> object.content().text().contains("\"replicas\"") // Few need parsing.
                            && object.content()
                                            .tree()
                                            .at(AutoscalerKinds.REPLICAS)
                                            .intValue()
                                    > 0)
                    .sorted(Comparator.comparing(HubObject::key))
                    .toList();
        }
        return workloads;
    }

    /** The same after a restart. */
    String hash() {
        return hash;
    }

    boolean isSameAs(RolloutSnapshot other) {
        return epoch == other.epoch && hash.equals(other.hash);
    }

    boolean wants(String edge, ObjectKey source) {
        return objects.containsKey(source) && edges().contains(edge);
    }

    /** Whether an order is for what this revision says of the copy. */
    boolean covers(String edge, CopyState copy, DesiredState desired, PlacementIndex placements) {
        if (epoch != placements.epoch()) {
            return false;
        }
        HubObject source = objects.get(copy.source());
        CopyState.Rendering rendering = copy.rendering();
        return desired instanceof DesiredState.Remove
                ? !wants(edge, copy.source())
                : source != null
                        && rendering != null
                        && rendering.variant().recipe().revision().equals(source.revision());
    }
}
