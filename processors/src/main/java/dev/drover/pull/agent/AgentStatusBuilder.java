package dev.drover.pull.agent;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.rules.Action;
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

/** Reads from an agent's store what there is to say of each copy. */
final class AgentStatusBuilder {
    private static final int MAX_UNLISTED_STATUS_CHARS = 2048;

    private final CopyQueries copies;
    private final JobRunIndex jobRuns;
    private final Ticker ticker;
    private final String edge;
    private final AgentDesiredState desiredState;
    private final AgentPodDiagnoser podDiagnoser;

    AgentStatusBuilder(
            CopyQueries copies,
            JobRunIndex jobRuns,
            Ticker ticker,
            String edge,
            AgentDesiredState desiredState,
            AgentPodDiagnoser podDiagnoser) {
        this.copies = copies;
        this.jobRuns = jobRuns;
        this.ticker = ticker;
        this.edge = edge;
        this.desiredState = desiredState;
        this.podDiagnoser = podDiagnoser;
    }

    /** The room is for its status, in characters. */
    AgentCopyStatus of(ObjectKey object, int maxChars) {
        CopyKey key = new CopyKey(edge, object);
        Optional<WorkManifest> manifest = desiredState.manifest(object);
        CopyState copy = copies.get(key).orElseGet(() -> CopyState.of(object));
        return AgentCopyStatus.of(
                object,
                manifest.map(WorkManifest::digest).orElse(""),
                manifest.isPresent() && copy.isMet(desiredState.of(object).intent()),
                copy,
                jobRuns.spent(key).orElse(null),
                podDiagnoser.diagnoses(key),
                maxChars);
    }

    /** Whether it has an order that is neither met, nor held, nor known to fail. */
    boolean isInProgress(ObjectKey object) {
        DesiredState desired = desiredState.of(object);
        return copies.get(new CopyKey(edge, object))
                .filter(copy -> copy.progress().problem() == null
                        && copy.progress().parkedFor() != Action.Need.ROLLOUT_ADMISSION)
                .filter(copy -> desired.intent() instanceof DesiredState.Put
                        ? !copy.isMet(desired.intent())
                        : copy.isAwaited(ticker)
                                || (desired instanceof DesiredState.Remove
                                        && copy.seen() != null
                                        && !copy.seen().shape().isDeleting()))
                .isPresent();
    }

    /** The copies on the edge that these letters do not name. Those that are to go come first. */
    List<AgentCopyStatus> unlisted(Set<ObjectKey> named) {
        return copies.on(edge, (key, copy) -> copy.seen() != null && !named.contains(key))
                .map(CopyKey::object)
                .sorted(Comparator.<ObjectKey, Boolean>comparing(
                                key -> !(desiredState.of(key) instanceof DesiredState.Remove))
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

    /** The hub UIDs of the Jobs that have run, and have no letter. */
    List<String> idleJobs() {
        return jobRuns.retain(edge, (job, run) -> true).entrySet().stream()
                .filter(job -> desiredState.manifest(job.getKey()).isEmpty())
                .map(job -> job.getValue().uid())
                .limit(AgentHeartbeat.MAX_UNLISTED)
                .toList();
    }
}
