package dev.drover.itest.convergence.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.oracle.CheckResults.Coverage;
import dev.drover.itest.support.ObjectRef;
import java.util.Map;
import java.util.Set;

/**
 * The state at which a {@link RevisionModel}'s policy must come to rest after a step.
 *
 * @param copies the body of every copy
 * @param present the number of the present revision, or 0 if the policy or its rollout is gone
 * @param edgeRevisions the revision that each edge is on, without the edges that have none
 * @param passed the revisions that have passed, and have not been undone since
 * @param undoTarget the revision that an undo sends, or 0 if none is in force
 * @param left the objects that the undo must name as left
 * @param waitReasons the causes that the status may give for a wait; none if nothing waits, or during an undo
 * @param situations what the step proves if the fleet reaches this state
 */
public record ExpectedRevisions(
        Map<CopyId, JsonNode> copies,
        int present,
        Map<String, Integer> edgeRevisions,
        Set<Integer> passed,
        int undoTarget,
        Set<ObjectRef> left,
        Set<String> waitReasons,
        Set<Coverage> situations) {
    public static final ExpectedRevisions NONE =
            new ExpectedRevisions(Map.of(), 0, Map.of(), Set.of(), 0, Set.of(), Set.of(), Set.of());
}
