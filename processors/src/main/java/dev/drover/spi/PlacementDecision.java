package dev.drover.spi;

import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The result of scheduling a policy: the edges that it has chosen, or why it has chosen none yet. */
public sealed interface PlacementDecision {
    /** The field of a policy's status that holds its choice, as {@link EdgeListCodec} writes it. */
    String STATUS_FIELD = "clusters";

    /**
     * What a dialect decides beside the edges. An implementation must be a value: a decision whose details differ is a
     * new decision, and its copies are requeued.
     */
    interface Details {
        Details NONE = new Details() {};

        /** The identity of a hub object's copies. Only their Namespace may go by another name than on the hub. */
        default ObjectKey identityOf(ObjectKey source) {
            return source;
        }
    }

    /** The details of a team's policy that has chosen no edge, because no EdgeGrant gives its namespace one. */
    record NoGrant() implements Details {}

    /** The chosen edges. There is a weight for each edge only if the policy divides replicas. */
    record Chosen(Set<String> edges, Map<String, Integer> weights, Details details) implements PlacementDecision {
        public Chosen {
            edges = Collections.unmodifiableSet(new LinkedHashSet<>(new TreeSet<>(edges)));
            weights = Map.copyOf(weights);
        }

        public Chosen(Set<String> edges, Map<String, Integer> weights) {
            this(edges, weights, Details.NONE);
        }

        public Chosen(Set<String> edges) {
            this(edges, Map.of());
        }
    }

    /** The policy cannot decide until a cache has synced or an edge has answered. */
    record Waiting() implements PlacementDecision {}

    /** The policy cannot be evaluated until someone corrects it. */
    record Failed(String reason) implements PlacementDecision {}

    /** The chosen edges, sorted. Empty unless this is {@link Chosen}. */
    default Set<String> edges() {
        return Set.of();
    }

    default Details details() {
        return Details.NONE;
    }

    /** The key of a hub object's copy on one of the chosen edges. */
    default CopyKey copyOn(String edge, ObjectKey source) {
        return new CopyKey(edge, details().identityOf(source));
    }

    /** Reads the edges that a policy's status holds. */
    static Set<String> savedIn(HubObject policy) {
        return Set.copyOf(EdgeListCodec.names(policy.status().tree(), STATUS_FIELD));
    }
}
