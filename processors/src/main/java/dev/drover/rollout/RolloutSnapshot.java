package dev.drover.rollout;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.placement.PlacementEpochs;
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

/**
 * A policy, its edges and its objects at one moment. {@code after} admits an edge to one snapshot, and to nothing that
 * came later. Snapshots are compared by identity, so each new one wakes the copies that were held on the last.
 */
final class RolloutSnapshot {
    private final Policy policy;
    private final PlacementDecision decision;
    private final PlacementEpochs.Epoch epoch;
    private final Map<ObjectKey, HubObject> objects;
    private final String hash;

    @GuardedBy("this")
    private @Nullable List<HubObject> workloads;

    private RolloutSnapshot(
            Policy policy,
            PlacementDecision decision,
            PlacementEpochs.Epoch epoch,
            Map<ObjectKey, HubObject> objects,
            String hash) {
        this.policy = policy;
        this.decision = decision;
        this.epoch = epoch;
        this.objects = objects;
        this.hash = hash;
    }

    /** Empty while it is not known which edges or objects the policy has. */
    static Optional<RolloutSnapshot> of(Policy policy, PlacementIndex placements) {
        // The epoch is read first. Were it read last, an edit in between would count as covered, and an edge that was
        // admitted to the old state could get a copy too early.
        PlacementEpochs.Epoch epoch = placements.epochs().of(policy);
        PlacementDecision decision = placements.decision(policy);
        if (!(decision instanceof PlacementDecision.Chosen)) {
            return Optional.empty();
        }
        HubQueries hub = placements.hub();
        Map<ObjectKey, HubObject> objects = new HashMap<>();
        Set<String> parts = new TreeSet<>();
        hub.get(policy.key()).ifPresent(object -> parts.add(object.revision()));
        for (ObjectKey key : placements.policyMatches().objectsOf(policy.key())) {
            HubObject object = hub.get(key).orElse(null);
            MatchResult match = placements.policyMatches().of(key).matchOf(policy.key());
            if (match == MatchResult.UNKNOWN) {
                return Optional.empty();
            }
            if (object != null && match == MatchResult.YES) {
                objects.put(key, object);
                // The hash is shown in the policy's status, which may hold no digest of a Secret's value.
                parts.add(key.is(Kind.SECRET) ? object.uid() + object.resourceVersion() : object.revision());
                // The labels of the object's Namespace can decide which overrides apply.
                hub.get(ObjectKey.ofNamespace(key.namespace())).ifPresent(home -> parts.add(home.revision()));
            }
        }
        String hash = new CanonicalJson(String.join("", parts)).hash();
        return Optional.of(new RolloutSnapshot(policy, decision, epoch, objects, hash));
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

    Optional<HubObject> object(ObjectKey key) {
        return Optional.ofNullable(objects.get(key));
    }

    Collection<HubObject> objects() {
        return objects.values();
    }

    /** The objects that ask for at least one replica on the hub, sorted. */
    synchronized List<HubObject> workloads() {
        if (workloads == null) {
            workloads = objects.values().stream()
                    .filter(object -> object.content().text().contains("\"replicas\"") // Few need parsing.
                            && object.at(AutoscalerKinds.REPLICAS).intValue() > 0)
                    .sorted(Comparator.comparing(HubObject::key))
                    .toList();
        }
        return workloads;
    }

    /** A digest of the policy and its objects, which is the same after a restart. */
    String hash() {
        return hash;
    }

    boolean isSameAs(RolloutSnapshot other) {
        return epoch.equals(other.epoch) && hash.equals(other.hash);
    }

    boolean wants(String edge, ObjectKey source) {
        return objects.containsKey(source) && edges().contains(edge);
    }

    /** Whether a copy was last rendered from this snapshot's object. Never so once the placement epoch has changed. */
    boolean covers(CopyState copy, PlacementIndex placements) {
        HubObject source = objects.get(copy.source());
        CopyState.Rendering last = copy.rendering();
        return epoch.equals(placements.epochs().of(policy))
                && source != null
                && last != null
                && source.revision().equals(last.inputs().revision());
    }
}
