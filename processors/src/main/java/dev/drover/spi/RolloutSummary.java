package dev.drover.spi;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * All that a policy's status says of its rollout and its revisions.
 *
 * @param progress empty until every edge has reported since the start
 * @param edgesByRevision how many of the policy's edges are on each revision
 * @param lost the revisions whose stored content is damaged or missing
 * @param leftByUndo the objects that the undo in force neither reverts nor withdraws, sorted
 * @param invalid a window or a time zone that cannot be evaluated, and so opens no window
 * @param unsaved why the present revision, or the edges that are on it, are not yet stored on the hub
 */
public record RolloutSummary(
        Optional<RolloutProgress> progress,
        RevisionHistory history,
        Map<Integer, Integer> edgesByRevision,
        Set<Integer> lost,
        List<String> leftByUndo,
        Optional<String> invalid,
        Optional<String> unsaved) {

    /** The summary of a rollout of which nothing but its list of revisions is known. */
    public static RolloutSummary of(RevisionHistory history) {
        return new RolloutSummary(
                Optional.empty(), history, Map.of(), Set.of(), List.of(), Optional.empty(), Optional.empty());
    }

    public RolloutSummary withUnsaved(String cause) {
        return new RolloutSummary(progress, history, edgesByRevision, lost, leftByUndo, invalid, Optional.of(cause));
    }
}
