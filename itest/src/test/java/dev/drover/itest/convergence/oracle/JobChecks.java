package dev.drover.itest.convergence.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedCopy;
import dev.drover.itest.convergence.model.JobResult;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.oracle.CheckResults.Seen;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Checks that a hub Job has ended if, and only if, its copies' results say so. The hub cannot take an end back. */
record JobChecks(
        CheckpointInterval round,
        CopyMetadata marks,
        ObservedFleet now,
        Map<CopyId, ExpectedCopy> wishes,
        Function<CopyId, AllowedOutcomes> leeways,
        CheckResults findings) {
    void check() {
        round.world().items().values().stream()
                .filter(item -> item.sort() == TestKind.JOB)
                .forEach(job -> JobResult.of(now.onHub(job.ref()))
                        .ifPresentOrElse(end -> checkEnded(job, end), () -> checkRunning(job)));
        wishes.values().stream()
                .filter(wish -> wish.goneJobResult().isPresent())
                .forEach(wish -> findings.count(Seen.JOB_COUNTED_AFTER_IT_WENT));
    }

    /** The copy's result, if it is of the present hub Job and is current. */
    static Optional<JobResult> result(CopyId spot, ExpectedCopy wish, JsonNode copy, CopyMetadata marks) {
        return ExpectedStatus.of(spot, wish, copy, marks).isApplied()
                ? JobResult.of(copy).or(wish::goneJobResult)
                : Optional.empty();
    }

    private void checkRunning(ModelObject job) {
        List<Optional<JobResult>> results = round.spots(job.ref())
                .filter(wishes::containsKey)
                .map(spot -> result(spot, wishes.get(spot), now.at(spot), marks))
                .toList();
        findings.expect(
                results.isEmpty()
                        || (results.contains(Optional.empty()) && !results.contains(Optional.of(JobResult.FAILED))),
                job.ref() + " has not ended on the hub, though its copies' results are " + results);
    }

    private void checkEnded(ModelObject job, JobResult end) {
        findings.count(Seen.JOB_ENDED_ON_THE_HUB);
        findings.insist(
                round.spots(job.ref()).anyMatch(spot -> round.jobs.hasEnded(spot, job, end)),
                job.ref() + " is " + end + " on the hub, and was so on no edge");
        if (end == JobResult.COMPLETE && !round.hadEndedOnHub(job) && !mayHaveLeftOutAnEdge()) {
            round.spots(job.ref())
                    .filter(spot -> leeways.apply(spot).isClaimedThroughout)
                    .forEach(spot -> findings.insist(
                            round.jobs.mayCountAsComplete(spot, job), spot + " never completed, but the hub says so"));
        }
    }

    private boolean mayHaveLeftOutAnEdge() {
        return !(round.stopped.isEmpty() && round.isolated.isEmpty())
                && round.states.stream()
                        .flatMap(state -> state.world().policies().values().stream())
                        .anyMatch(policy -> policy.reach().isTolerant());
    }
}
