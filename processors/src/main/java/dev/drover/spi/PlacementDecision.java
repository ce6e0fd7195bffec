package dev.drover.spi;

import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The edges of a policy. */
public sealed interface PlacementDecision {
    /**
     * What else a dialect settles when it chooses. It is a value: a choice that differs in it is a new one, and has its
     * copies looked at again.
     */
    interface Details {
        Details NONE = new Details() {};

        /** The identity of a hub object's copies. Only their Namespace may go by another name than on the hub. */
        default ObjectKey identityOf(ObjectKey source) {
            return source;
        }
    }

    /** There are weights, one for each edge, only if the policy divides replicas. */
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

    /** It needs facts that are still on their way. */
    record Waiting() implements PlacementDecision {}

    /** It cannot be evaluated until someone corrects it. */
    record Failed(String reason) implements PlacementDecision {}

    /** Sorted; none while there is no choice. */
    default Set<String> edges() {
        return Set.of();
    }

    default Details details() {
        return Details.NONE;
    }

    /** A hub object's copy on one of these edges. */
    default CopyKey copyOn(String edge, ObjectKey source) {
        return new CopyKey(edge, details().identityOf(source));
    }

    /** Reads the edges that a policy's {@code status.clusters} holds. */
    static Set<String> savedIn(HubObject policy) {
        return Set.copyOf(Json.strings(policy.status().tree().path("clusters")));
    }
}
