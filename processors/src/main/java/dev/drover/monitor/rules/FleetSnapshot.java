package dev.drover.monitor.rules;

import dev.drover.core.ObjectKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The fleet page's grid of policies by edges at one moment. It holds counts, and nothing for each copy. */
public record FleetSnapshot(List<Row> edges, List<Column> policies) {
    public static final FleetSnapshot EMPTY = new FleetSnapshot(List.of(), List.of());

    /**
     * One edge.
     *
     * @param version the edge's Kubernetes version; empty before the first contact
     * @param flags the edge's flags, from {@link EdgeFlags}
     * @param leftovers how many problems concern copies that remain though no policy is known to want them
     * @param since when each flag was set, by its word, with {@link EdgeFlags#CONNECTED} and {@link EdgeFlags#LEFTOVER}
     */
    public record Row(
            String name,
            Map<String, String> labels,
            String version,
            List<Flag> flags,
            int leftovers,
            Map<String, Since> since) {}

    /** A flag on an edge, as one word and as a sentence. */
    public record Flag(String word, String message) {}

    /**
     * One policy.
     *
     * @param title the name by which its dialect shows the policy
     * @param conditions the stored conditions; like the rollout, absent while the status describes an earlier spec. If
     *     the cells contradict a true Ready, there is only a false Ready
     * @param cells for each chosen edge, how many copies are in each state, leaving out zeros
     */
    public record Column(
            ObjectKey key,
            String title,
            boolean isSuspended,
            List<Condition> conditions,
            Optional<RolloutReport> rollout,
            Map<String, Map<String, Integer>> cells,
            Times since) {}

    /**
     * When the states of a policy began.
     *
     * @param cells for each edge whose cell is not ready, since when a copy has been in the cell's worst state
     * @param rollout since when the rollout has been in its state
     */
    public record Times(Map<String, Since> cells, Optional<Since> rollout, Optional<Since> suspended) {
        public static final Times NONE = new Times(Map.of(), Optional.empty(), Optional.empty());
    }

    /** {@code since} is when the status last changed, as a Unix time in milliseconds; 0 if that is not known. */
    public record Condition(String type, boolean isTrue, String reason, String message, long since) {}
}
