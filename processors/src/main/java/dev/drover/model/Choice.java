package dev.drover.model;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The edges of a policy. */
public sealed interface Choice {
    /** There are weights, one for each edge, only if the policy divides replicas. */
    record Chosen(Set<String> edges, Map<String, Integer> weights) implements Choice {
        public Chosen {
            edges = Collections.unmodifiableSet(new LinkedHashSet<>(new TreeSet<>(edges)));
            weights = Map.copyOf(weights);
        }

        public Chosen(Set<String> edges) {
            this(edges, Map.of());
        }
    }

    /** It needs facts that are still on their way. */
    record Waiting() implements Choice {}

    /** It cannot be evaluated until someone corrects it. */
    record Failed(String reason) implements Choice {}

    /** Sorted; none while there is no choice. */
    default Set<String> edges() {
        return Set.of();
    }
}
