package dev.drover.itest.convergence.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedCopy;
import dev.drover.itest.convergence.model.JobResult;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.oracle.CheckResults.Coverage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Checks that a hub Job has ended if, and only if, its copies' results say so. The hub cannot take an end back. */
record JobChecks(
        CheckpointInterval round,
        CopyMetadata ownership,
        ObservedFleet now,
        Map<CopyId, ExpectedCopy> expectedCopies,
        Function<CopyId, AllowedOutcomes> allowedOutcomes,
        CheckResults findings) {
    void check() {
        round.model().objects().values().stream()
                .filter(hubObject -> hubObject.kind() == TestKind.JOB)
                .forEach(job -> JobResult.of(now.onHub(job.ref()))
                        .ifPresentOrElse(end -> checkEnded(job, end), () -> checkRunning(job)));
        expectedCopies.values().stream()
                .filter(expected -> expected.goneJobResult().isPresent())
                .forEach(expected -> findings.count(Coverage.JOB_COUNTED_AFTER_IT_WENT));
    }

    /** Returns the copy's result, if the copy belongs to the present hub Job and is current. */
    static Optional<JobResult> result(CopyId copyId, ExpectedCopy expected, JsonNode copy, CopyMetadata ownership) {
        return ExpectedStatus.of(copyId, expected, copy, ownership).isApplied()
                ? JobResult.of(copy).or(expected::goneJobResult)
                : Optional.empty();
    }

    private void checkRunning(ModelObject job) {
        List<Optional<JobResult>> results = round.copyIds(job.ref())
                .filter(expectedCopies::containsKey)
                .map(copyId -> result(copyId, expectedCopies.get(copyId), now.at(copyId), ownership))
                .toList();
        findings.expect(
                results.isEmpty()
                        || (results.contains(Optional.empty()) && !results.contains(Optional.of(JobResult.FAILED))),
                job.ref() + " has not ended on the hub, though its copies' results are " + results);
    }

    private void checkEnded(ModelObject job, JobResult end) {
        findings.count(Coverage.JOB_ENDED_ON_THE_HUB);
        findings.require(
                round.copyIds(job.ref()).anyMatch(copyId -> round.jobs.hasEnded(copyId, job, end)),
                job.ref() + " is " + end + " on the hub, and was so on no edge");
        if (end == JobResult.COMPLETE && !round.hadEndedOnHub(job) && !mayHaveLeftOutAnEdge()) {
            round.copyIds(job.ref())
                    .filter(copyId -> allowedOutcomes.apply(copyId).isClaimedThroughout)
                    .forEach(copyId -> findings.require(
                            round.jobs.mayCountAsComplete(copyId, job),
                            copyId + " never completed, but the hub says so"));
        }
    }

    private boolean mayHaveLeftOutAnEdge() {
        return !(round.stopped.isEmpty() && round.isolated.isEmpty())
                && round.states.stream()
                        .flatMap(state -> state.model().policies().values().stream())
                        .anyMatch(policy -> policy.clusterChoice().isTolerant());
    }
}
