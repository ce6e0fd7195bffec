package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.Findings.Seen;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Checks that a hub Job has ended if, and only if, its copies' results say so. The hub cannot take an end back. */
record JobChecks(
        Round round,
        Marks marks,
        Snapshot now,
        Map<Spot, Wish> wishes,
        Function<Spot, Leeway> leeways,
        Findings findings) {
    void check() {
        round.world().items().values().stream()
                .filter(item -> item.sort() == Sort.JOB)
                .forEach(job -> JobEnd.of(now.onHub(job.ref()))
                        .ifPresentOrElse(end -> checkEnded(job, end), () -> checkRunning(job)));
        wishes.values().stream()
                .filter(wish -> wish.goneJobResult().isPresent())
                .forEach(wish -> findings.count(Seen.JOB_COUNTED_AFTER_IT_WENT));
    }

    /** The copy's result, if it is of the present hub Job and is current. */
    static Optional<JobEnd> result(Spot spot, Wish wish, JsonNode copy, Marks marks) {
        return Standing.of(spot, wish, copy, marks).isApplied()
                ? JobEnd.of(copy).or(wish::goneJobResult)
                : Optional.empty();
    }

    private void checkRunning(Item job) {
        List<Optional<JobEnd>> results = round.spots(job.ref())
                .filter(wishes::containsKey)
                .map(spot -> result(spot, wishes.get(spot), now.at(spot), marks))
                .toList();
        findings.expect(
                results.isEmpty()
                        || (results.contains(Optional.empty()) && !results.contains(Optional.of(JobEnd.FAILED))),
                job.ref() + " has not ended on the hub, though its copies' results are " + results);
    }

    private void checkEnded(Item job, JobEnd end) {
        findings.count(Seen.JOB_ENDED_ON_THE_HUB);
        findings.insist(
                round.spots(job.ref()).anyMatch(spot -> round.jobs.hasEnded(spot, job, end)),
                job.ref() + " is " + end + " on the hub, and was so on no edge");
        if (end == JobEnd.COMPLETE && !round.hadEndedOnHub(job) && !mayHaveLeftOutAnEdge()) {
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
