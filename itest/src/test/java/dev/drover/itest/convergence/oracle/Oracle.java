package dev.drover.itest.convergence.oracle;

import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedCopy;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.oracle.CheckResults.Seen;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Holds snapshots against a round that has ended. It and all that it calls follow the design, and use none of Drover's
 * own code.
 */
public final class Oracle {
    private final CheckpointInterval round;
    private final CopyMetadata marks;
    private final PlacementBounds choices;
    private final Map<CopyId, AllowedOutcomes> leeways = new HashMap<>();

    public Oracle(CheckpointInterval round, CopyMetadata marks) {
        this.round = round;
        this.marks = marks;
        this.choices = new PlacementBounds(round);
        round.lostLedgers.stream().filter(round::mayHaveRestarted).forEach(this::allowForLostLedger);
    }

    /** Where Jobs that have gone can have several results, one combination of those must explain the whole snapshot. */
    public CheckResults judge(ObservedFleet now) {
        Map<CopyId, ExpectedCopy> wishes = ExpectedCopy.all(round.world(), now);
        Set<CopyId> spots = new HashSet<>(wishes.keySet());
        spots.addAll(now.edges().keySet());
        spots.addAll(round.before.edges().keySet());
        spots.addAll(round.knownSpots());
        CheckResults findings = judgeBestFit(now, withJobResults(wishes, now), spots);
        HistoryChecks past = new HistoryChecks(round, marks, now, findings);
        spots.forEach(spot -> past.check(spot, leeway(spot)));
        choices.check(now, findings);
        new BrakeChecks(round, marks, now, wishes.keySet(), this::leeway).check(findings);
        round.lostLedgers.forEach(edge -> findings.count(
                round.mayHaveRestarted(edge) ? Seen.LEDGER_LOST_WITH_A_RESTART : Seen.LEDGER_LOST_WHILE_RUNNING));
        return findings;
    }

    private CheckResults judgeBestFit(
            ObservedFleet now, List<Map<CopyId, ExpectedCopy>> combinations, Set<CopyId> spots) {
        CheckResults best = judgePresent(now, combinations.get(0), spots);
        for (int next = 1; next < combinations.size() && !best.pending.isEmpty(); next++) {
            CheckResults other = judgePresent(now, combinations.get(next), spots);
            best = other.pending.size() < best.pending.size() ? other : best;
        }
        return best;
    }

    private CheckResults judgePresent(ObservedFleet now, Map<CopyId, ExpectedCopy> wishes, Set<CopyId> spots) {
        CheckResults findings = new CheckResults();
        AllowedRolloutWaits turns =
                new AllowedRolloutWaits(round.world(), marks, now, wishes, spot -> leeway(spot).formers);
        CopyChecks copies = new CopyChecks(round, marks, now, wishes, turns, findings);
        spots.forEach(spot -> copies.check(spot, leeway(spot)));
        new HubChecks(round.world(), marks, now, wishes, turns, findings).check();
        new JobChecks(round, marks, now, wishes, this::leeway, findings).check();
        return findings;
    }

    private List<Map<CopyId, ExpectedCopy>> withJobResults(Map<CopyId, ExpectedCopy> wishes, ObservedFleet now) {
        List<Map<CopyId, ExpectedCopy>> combinations = List.of(wishes);
        for (CopyId spot : wishes.keySet()) {
            if (spot.sort() == TestKind.JOB && now.at(spot).isMissingNode()) {
                ExpectedCopy wish = wishes.get(spot);
                combinations = combinations.stream()
                        .flatMap(others -> round.jobs.possibleResults(spot, wish.item()).stream()
                                .map(result -> {
                                    Map<CopyId, ExpectedCopy> next = new HashMap<>(others);
                                    next.put(spot, wish.withGoneJobResult(result));
                                    return next;
                                }))
                        .toList();
            }
        }
        return combinations;
    }

    /**
     * A process that keeps running writes the ledger again from memory. One that starts without it may run a Job again,
     * unless it finds copies on the edge and the hub shows that Job as ended. It may also take a Job to have run there.
     */
    private void allowForLostLedger(String edge) {
        boolean hasKeptACopy = round.before
                .copies(marks)
                .anyMatch(spot -> spot.edge().equals(edge)
                        && spot.sort() != TestKind.JOB
                        && !round.wasCleared(spot)
                        && !leeway(spot).mayWithdraw);
        round.refs().stream()
                .filter(TestKind.JOB::is)
                .flatMap(ref -> round.versions(ref).stream())
                .forEach(job -> {
                    CopyId spot = new CopyId(edge, job.ref());
                    round.jobs.noteLostLedger(spot, job);
                    if (!hasKeptACopy || !round.hadEndedOnHub(job)) {
                        round.jobs.forgetRun(spot, job);
                    } else {
                        round.jobs.mayHaveRun(spot, job);
                    }
                });
    }

    /** Starts the next round from a snapshot that has passed. */
    public CheckpointInterval accept(ObservedFleet settled) {
        Map<CopyId, ExpectedCopy> wishes = ExpectedCopy.all(round.world(), settled);
        for (ModelObject item : round.world().items().values()) {
            round.spots(item.ref())
                    .filter(spot -> spot.sort() == TestKind.JOB && leeway(spot).mayCreate)
                    .forEach(spot -> round.jobs.mayHaveRun(spot, item));
        }
        wishes.forEach((spot, wish) -> JobChecks.result(spot, wish, settled.at(spot), marks)
                .ifPresent(end -> round.jobs.noteRecorded(spot, wish.item(), end)));
        Map<CopyId, Set<String>> formers = new HashMap<>();
        settled.copies(marks).forEach(spot -> formers.put(spot, leeway(spot).formers));
        BrakeHistory brake = new BrakeChecks(round, marks, settled, wishes.keySet(), this::leeway).next();
        return new CheckpointInterval(round.world(), settled, formers, round.pullEdges, round.jobs, brake);
    }

    AllowedOutcomes leeway(CopyId spot) {
        return leeways.computeIfAbsent(spot, each -> new AllowedOutcomes(each, round, choices));
    }
}
