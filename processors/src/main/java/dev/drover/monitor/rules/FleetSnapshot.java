package dev.drover.monitor.rules;

import dev.drover.core.ObjectKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The fleet at one moment, as a grid of policies by edges. It holds counts, and nothing for each copy. */
public record FleetSnapshot(List<Row> edges, List<Column> policies) {
    public static final FleetSnapshot EMPTY = new FleetSnapshot(List.of(), List.of());

    /**
     * One edge.
     *
     * @param version its Kubernetes version; empty before the first contact
     * @param notes what sets it apart from an edge in plain service
     * @param leftovers how many problems concern what stays on it, though no policy is known to want that
     */
    public record Row(String name, Map<String, String> labels, String version, List<Note> notes, int leftovers) {}

    /** A state of an edge, in one word and in a sentence. */
    public record Note(String word, String message) {}

    /**
     * One policy.
     *
     * @param title what people call it
     * @param conditions those on the hub; none while they speak of an earlier spec, as the rollout then does too.
     *     Where the cells contradict a true Ready, there is only a false one
     * @param cells for each chosen edge, how many copies are in each state that some are in
     */
    public record Column(
            ObjectKey key,
            String title,
            boolean isSuspended,
            List<Condition> conditions,
            Optional<Rollout> rollout,
            Map<String, Map<String, Integer>> cells) {}

    public record Condition(String type, boolean isTrue, String reason, String message) {}

    /**
     * How far a rollout has come.
     *
     * @param wave counts from 1
     * @param updated how many of the edges have the current copies
     * @param waitingFor the edges of this wave that have not passed
     * @param isUnderWay whether an edge that Drover can change has yet to take the revision
     */
    public record Rollout(int wave, int waves, int updated, int edges, List<String> waitingFor, boolean isUnderWay) {}
}
