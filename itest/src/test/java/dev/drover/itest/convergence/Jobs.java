package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** A Job is created at most once per edge and hub UID. That is the one rule for which a round's memory is too short. */
final class Jobs {
    /** The image tells one hub Job from the next of its name. */
    private record Run(Spot spot, String image) {
        Run(Spot spot, JsonNode job) {
            this(spot, job.at(Sort.IMAGE).asText());
        }
    }

    private final Map<Run, String> copies = new HashMap<>();
    private final Set<Run> possible = new HashSet<>();

    static boolean areOneRun(JsonNode job, JsonNode other) {
        return job.at(Sort.IMAGE).equals(other.at(Sort.IMAGE));
    }

    /** Notes a copy, and says whether it is the first of its hub Job on that edge. */
    boolean isFirst(Spot spot, JsonNode copy) {
        return copies.computeIfAbsent(new Run(spot, copy), run -> Marks.uid(copy))
                .equals(Marks.uid(copy));
    }

    /** Notes, as a round ends, that a copy may have come and gone unseen. */
    void mayHaveRun(Spot spot, Item job) {
        possible.add(new Run(spot, job.body()));
    }

    boolean mayBeSpent(Spot spot, Item job) {
        Run run = new Run(spot, job.body());
        return copies.containsKey(run) || possible.contains(run);
    }
}
