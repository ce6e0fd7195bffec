package dev.drover.store;

import dev.drover.model.Choice;
import dev.drover.model.CopyKey;
import dev.drover.model.Document;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Policy;
import dev.drover.placement.Autoscalers;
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
final class Revision {
    private final Policy policy;
    private final Choice choice;
    private final long epoch;
    private final Map<ObjectKey, HubObject> objects;
    private final String hash;
    private @Nullable List<HubObject> workloads;

    private Revision(Policy policy, Choice choice, long epoch, Map<ObjectKey, HubObject> objects, String hash) {
        this.policy = policy;
        this.choice = choice;
        this.epoch = epoch;
        this.objects = objects;
        this.hash = hash;
    }

    /** Empty while it is not known which edges or objects the policy has. */
    static Optional<Revision> of(Policy policy, Demand demand) {
        long epoch = demand.epoch(); // Read before all that it stands for.
        Choice choice = demand.choice(policy);
        if (!(choice instanceof Choice.Chosen)) {
            return Optional.empty();
        }
        Map<ObjectKey, HubObject> objects = new HashMap<>();
        Set<String> parts = new TreeSet<>();
        demand.hub().get(policy.key()).ifPresent(object -> parts.add(object.revision()));
        for (ObjectKey key : demand.selections().objectsOf(policy.key())) {
            HubObject object = demand.hub().get(key).orElse(null);
            Match match = demand.selections().of(key).by(policy.key());
            if (match == Match.UNKNOWN) {
                return Optional.empty();
            }
            if (object != null && match == Match.YES) {
                objects.put(key, object);
                // The hash is shown in the policy's status, which may hold no digest of a Secret's value.
                parts.add(key.is(Kind.SECRET) ? object.uid() + object.resourceVersion() : object.revision());
                // Its Namespace's labels can decide which overrides apply.
                demand.hub().get(ObjectKey.ofNamespace(key.namespace())).ifPresent(home -> parts.add(home.revision()));
            }
        }
        return Optional.of(new Revision(policy, choice, epoch, objects, new Document(String.join("", parts)).hash()));
    }

    Policy policy() {
        return policy;
    }

    Set<String> edges() {
        return choice.edges();
    }

    CopyKey copyOn(String edge, ObjectKey source) {
        return choice.copyOn(edge, source);
    }

    Collection<HubObject> objects() {
        return objects.values();
    }

    /** The objects that ask for at least one replica on the hub, sorted. */
    synchronized List<HubObject> workloads() {
        if (workloads == null) {
            workloads = objects.values().stream()
                    .filter(object -> object.content().text().contains("\"replicas\"") // Few need parsing.
                            && object.content().tree().at(Autoscalers.REPLICAS).intValue() > 0)
                    .sorted(Comparator.comparing(HubObject::key))
                    .toList();
        }
        return workloads;
    }

    /** The same after a restart. */
    String hash() {
        return hash;
    }

    boolean isSameAs(Revision other) {
        return epoch == other.epoch && hash.equals(other.hash);
    }

    boolean wants(String edge, ObjectKey source) {
        return objects.containsKey(source) && edges().contains(edge);
    }

    /** Whether an order is for what this revision says of the copy. */
    boolean covers(String edge, Copy copy, Order order, Demand demand) {
        if (epoch != demand.epoch()) {
            return false;
        }
        HubObject source = objects.get(copy.source());
        Copy.Rendering rendering = copy.rendering();
        return order instanceof Order.Remove
                ? !wants(edge, copy.source())
                : source != null
                        && rendering != null
                        && rendering.variant().recipe().revision().equals(source.revision());
    }
}
