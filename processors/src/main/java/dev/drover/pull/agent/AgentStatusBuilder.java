package dev.drover.pull.agent;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.DesiredState.Remove;
import dev.drover.core.copy.JobRun;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.WorkManifest;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.JobRunIndex;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Builds an agent's report on each copy from the agent's caches. */
public record AgentStatusBuilder(
        CopyQueries copies,
        JobRunIndex jobRuns,
        Ticker ticker,
        String edge,
        AgentDesiredState desiredState,
        AgentPodDiagnoser podDiagnoser) {
    private static final int MAX_UNLISTED_STATUS_CHARS = 2048;

    /** {@code maxChars} limits the copy's own status. */
    AgentCopyStatus of(ObjectKey object, int maxChars) {
        CopyKey key = new CopyKey(edge, object);
        Optional<WorkManifest> manifest = desiredState.manifest(object);
        CopyState copy = copies.get(key).orElseGet(() -> CopyState.of(object));
        String digest = manifest.map(WorkManifest::digest).orElse("");
        boolean isInSync = manifest.isPresent()
                && copy.isInSyncWith(desiredState.of(object).withoutHold());
        JobRun run = jobRuns.startedRun(key).orElse(null);
        return AgentCopyStatus.of(object, digest, isInSync, copy, run, podDiagnoser.diagnosisOf(key), maxChars);
    }

    /** Whether the copy has a desired state that is neither reached, nor held, nor known to fail. */
    boolean isInProgress(ObjectKey object) {
        DesiredState desired = desiredState.of(object);
        return copies.get(new CopyKey(edge, object))
                .filter(copy ->
                        copy.delivery().problem() == null && !copy.delivery().isParkedForRollout())
                .filter(copy -> desired.withoutHold() instanceof DesiredState.Put
                        ? !copy.isInSyncWith(desired.withoutHold())
                        : copy.isAwaitingWatch(ticker)
                                || (desired instanceof Remove
                                        && copy.observed() != null
                                        && !copy.observed().spec().isDeleting()))
                .isPresent();
    }

    /** The copies on the edge that are not among the named. Those that are to be withdrawn come first. */
    List<AgentCopyStatus> unlisted(Set<ObjectKey> named) {
        return copies.on(edge, (key, copy) -> copy.observed() != null && !named.contains(key))
                .map(CopyKey::object)
                .sorted(Comparator.<ObjectKey, Boolean>comparing(key -> !(desiredState.of(key) instanceof Remove))
                        .thenComparing(Comparator.naturalOrder()))
                .limit(AgentHeartbeat.MAX_UNLISTED * 2L) // Enough to show that there are more than fit.
                .map(key -> of(key, MAX_UNLISTED_STATUS_CHARS).asUnlisted())
                .filter(copyStatus -> copyStatus.observed() != null)
                .toList();
    }

    long countPendingWithdrawals(Set<ObjectKey> named) {
        return copies.on(edge, (key, copy) -> !named.contains(key) && isInProgress(key))
                .count();
    }

    /** The hub UIDs of the Jobs that have run, and have no manifest. */
    List<String> idleJobs() {
        return jobRuns.retain(edge, (job, run) -> true).entrySet().stream()
                .filter(job -> desiredState.manifest(job.getKey()).isEmpty())
                .map(job -> job.getValue().uid())
                .limit(AgentHeartbeat.MAX_UNLISTED)
                .toList();
    }
}
