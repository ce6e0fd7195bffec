package dev.drover.model;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.TreeSet;

/** The edges of a policy. */
public sealed interface Choice {
    record Chosen(Set<String> edges) implements Choice {
        public Chosen {
            edges = Collections.unmodifiableSet(new LinkedHashSet<>(new TreeSet<>(edges)));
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
