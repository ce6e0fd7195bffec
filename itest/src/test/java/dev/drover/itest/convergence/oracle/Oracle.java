package dev.drover.itest.convergence.oracle;

import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedCopy;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.oracle.CheckResults.Coverage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Checks snapshots of the fleet against a round that has ended. The oracle and its checks follow the design, and use
 * none of Drover's own code.
 */
public final class Oracle {
    private final CheckpointInterval round;
    private final CopyMetadata ownership;
    private final PlacementBounds placement;
    private final Map<CopyId, AllowedOutcomes> allowedOutcomes = new HashMap<>();

    public Oracle(CheckpointInterval round, CopyMetadata ownership) {
        this.round = round;
        this.ownership = ownership;
        this.placement = new PlacementBounds(round);
        round.revisions.add(round, placement);
        round.lostLedgers.stream().filter(round::mayHaveRestarted).forEach(this::allowForLostLedger);
    }

    /** Where Jobs that have gone can have several results, one combination of those must explain the whole snapshot. */
    public CheckResults check(ObservedFleet now) {
        Map<CopyId, ExpectedCopy> expectedCopies = ExpectedCopy.all(round.model(), now);
        Set<CopyId> copyIds = new HashSet<>(expectedCopies.keySet());
        copyIds.addAll(now.edges().keySet());
        copyIds.addAll(round.before.edges().keySet());
        copyIds.addAll(round.knownCopyIds());
        CheckResults findings = checkBestFit(now, withJobResults(expectedCopies, now), copyIds);
        HistoryChecks past = new HistoryChecks(round, ownership, now, findings);
        copyIds.forEach(copyId -> past.check(copyId, allowed(copyId)));
        placement.check(now, findings);
        new BrakeChecks(round, ownership, now, expectedCopies.keySet(), this::allowed).check(findings);
        round.lostLedgers.forEach(edge -> findings.count(
                round.mayHaveRestarted(edge)
                        ? Coverage.LEDGER_LOST_WITH_A_RESTART
                        : Coverage.LEDGER_LOST_WHILE_RUNNING));
        return findings;
    }

    private CheckResults checkBestFit(
            ObservedFleet now, List<Map<CopyId, ExpectedCopy>> combinations, Set<CopyId> copyIds) {
        CheckResults best = checkPresentState(now, combinations.get(0), copyIds);
        for (int next = 1; next < combinations.size() && !best.pending.isEmpty(); next++) {
            CheckResults other = checkPresentState(now, combinations.get(next), copyIds);
            best = other.pending.size() < best.pending.size() ? other : best;
        }
        return best;
    }

    private CheckResults checkPresentState(
            ObservedFleet now, Map<CopyId, ExpectedCopy> expectedCopies, Set<CopyId> copyIds) {
        CheckResults findings = new CheckResults();
        AllowedRolloutWaits rolloutWaits = new AllowedRolloutWaits(
                round.model(), ownership, now, expectedCopies, copyId -> allowed(copyId).formerPolicies);
        CopyChecks copies = new CopyChecks(round, ownership, now, expectedCopies, rolloutWaits, findings);
        copyIds.forEach(copyId -> copies.check(copyId, allowed(copyId)));
        new HubChecks(round.model(), ownership, now, expectedCopies, rolloutWaits, findings).check();
        new JobChecks(round, ownership, now, expectedCopies, this::allowed, findings).check();
        return findings;
    }

    private List<Map<CopyId, ExpectedCopy>> withJobResults(
            Map<CopyId, ExpectedCopy> expectedCopies, ObservedFleet now) {
        List<Map<CopyId, ExpectedCopy>> combinations = List.of(expectedCopies);
        for (CopyId copyId : expectedCopies.keySet()) {
            if (copyId.kind() == TestKind.JOB && now.at(copyId).isMissingNode()) {
                ExpectedCopy expected = expectedCopies.get(copyId);
                combinations = combinations.stream()
                        .flatMap(others -> round.jobs.possibleResults(copyId, expected.hubObject()).stream()
                                .map(result -> {
                                    Map<CopyId, ExpectedCopy> next = new HashMap<>(others);
                                    next.put(copyId, expected.withGoneJobResult(result));
                                    return next;
                                }))
                        .toList();
            }
        }
        return combinations;
    }

    /**
     * A process that keeps running rewrites a lost ledger from memory. A process that starts without the ledger may run
     * a Job again, unless it finds copies on the edge and the hub shows that Job as ended. It may also assume that a
     * Job has run there.
     */
    private void allowForLostLedger(String edge) {
        boolean hasKeptACopy = round.before
                .copies(ownership)
                .anyMatch(copyId -> copyId.edge().equals(edge)
                        && copyId.kind() != TestKind.JOB
                        && !round.wasCleared(copyId)
                        && !allowed(copyId).mayWithdraw);
        round.refs().stream()
                .filter(TestKind.JOB::is)
                .flatMap(ref -> round.versions(ref).stream())
                .forEach(job -> {
                    CopyId copyId = new CopyId(edge, job.ref());
                    round.jobs.noteLostLedger(copyId, job);
                    if (!hasKeptACopy || !round.hadEndedOnHub(job)) {
                        round.jobs.forgetRun(copyId, job);
                    } else {
                        round.jobs.mayHaveRun(copyId, job);
                    }
                });
    }

    /** Starts the next round from a snapshot that has passed. */
    public CheckpointInterval accept(ObservedFleet settled) {
        Map<CopyId, ExpectedCopy> expectedCopies = ExpectedCopy.all(round.model(), settled);
        for (ModelObject hubObject : round.model().objects().values()) {
            round.copyIds(hubObject.ref())
                    .filter(copyId -> copyId.kind() == TestKind.JOB && allowed(copyId).mayCreate)
                    .forEach(copyId -> round.jobs.mayHaveRun(copyId, hubObject));
        }
        expectedCopies.forEach((copyId, expected) -> JobChecks.result(copyId, expected, settled.at(copyId), ownership)
                .ifPresent(end -> round.jobs.noteRecorded(copyId, expected.hubObject(), end)));
        Map<CopyId, Set<String>> formerPolicies = new HashMap<>();
        settled.copies(ownership).forEach(copyId -> formerPolicies.put(copyId, allowed(copyId).formerPolicies));
        BrakeHistory brake = new BrakeChecks(round, ownership, settled, expectedCopies.keySet(), this::allowed).next();
        return new CheckpointInterval(
                round.model(), settled, formerPolicies, round.pullEdges, round.jobs, brake, round.revisions);
    }

    AllowedOutcomes allowed(CopyId copyId) {
        return allowedOutcomes.computeIfAbsent(copyId, each -> new AllowedOutcomes(each, round, placement));
    }
}
