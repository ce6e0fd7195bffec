package dev.drover.itest.convergence;

import dev.drover.itest.convergence.Findings.Seen;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Holds snapshots against a round that has ended. It and all that it calls follow the design, and use none of Drover's
 * own code.
 */
final class Judge {
    private final Round round;
    private final Marks marks;
    private final Choices choices;
    private final Map<Spot, Leeway> leeways = new HashMap<>();

    Judge(Round round, Marks marks) {
        this.round = round;
        this.marks = marks;
        this.choices = new Choices(round);
        round.lostLedgers.stream().filter(round::mayHaveRestarted).forEach(this::allowForLostLedger);
    }

    /** Where Jobs that have gone can have several results, one combination of those must explain the whole snapshot. */
    Findings judge(Snapshot now) {
        Map<Spot, Wish> wishes = Wish.all(round.world(), now);
        Set<Spot> spots = new HashSet<>(wishes.keySet());
        spots.addAll(now.edges().keySet());
        spots.addAll(round.before.edges().keySet());
        spots.addAll(round.knownSpots());
        Findings findings = judgeBestFit(now, withJobResults(wishes, now), spots);
        PastChecks past = new PastChecks(round, marks, now, findings);
        spots.forEach(spot -> past.check(spot, leeway(spot)));
        choices.check(now, findings);
        new BrakeChecks(round, marks, now, wishes.keySet(), this::leeway).check(findings);
        round.lostLedgers.forEach(edge -> findings.count(
                round.mayHaveRestarted(edge) ? Seen.LEDGER_LOST_WITH_A_RESTART : Seen.LEDGER_LOST_WHILE_RUNNING));
        return findings;
    }

    private Findings judgeBestFit(Snapshot now, List<Map<Spot, Wish>> combinations, Set<Spot> spots) {
        Findings best = judgePresent(now, combinations.get(0), spots);
        for (int next = 1; next < combinations.size() && !best.pending.isEmpty(); next++) {
            Findings other = judgePresent(now, combinations.get(next), spots);
            best = other.pending.size() < best.pending.size() ? other : best;
        }
        return best;
    }

    private Findings judgePresent(Snapshot now, Map<Spot, Wish> wishes, Set<Spot> spots) {
        Findings findings = new Findings();
        Turns turns = new Turns(round.world(), marks, now, wishes, spot -> leeway(spot).formers);
        CopyChecks copies = new CopyChecks(round, marks, now, wishes, turns, findings);
        spots.forEach(spot -> copies.check(spot, leeway(spot)));
        new HubChecks(round.world(), marks, now, wishes, turns, findings).check();
        new JobChecks(round, marks, now, wishes, this::leeway, findings).check();
        return findings;
    }

    private List<Map<Spot, Wish>> withJobResults(Map<Spot, Wish> wishes, Snapshot now) {
        List<Map<Spot, Wish>> combinations = List.of(wishes);
        for (Spot spot : wishes.keySet()) {
            if (spot.sort() == Sort.JOB && now.at(spot).isMissingNode()) {
                Wish wish = wishes.get(spot);
                combinations = combinations.stream()
                        .flatMap(others -> round.jobs.possibleResults(spot, wish.item()).stream()
                                .map(result -> {
                                    Map<Spot, Wish> next = new HashMap<>(others);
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
                        && spot.sort() != Sort.JOB
                        && !round.wasCleared(spot)
                        && !leeway(spot).mayWithdraw);
        round.refs().stream()
                .filter(Sort.JOB::is)
                .flatMap(ref -> round.versions(ref).stream())
                .forEach(job -> {
                    Spot spot = new Spot(edge, job.ref());
                    round.jobs.noteLostLedger(spot, job);
                    if (!hasKeptACopy || !round.hadEndedOnHub(job)) {
                        round.jobs.forgetRun(spot, job);
                    } else {
                        round.jobs.mayHaveRun(spot, job);
                    }
                });
    }

    /** Starts the next round from a snapshot that has passed. */
    Round accept(Snapshot settled) {
        Map<Spot, Wish> wishes = Wish.all(round.world(), settled);
        for (Item item : round.world().items().values()) {
            round.spots(item.ref())
                    .filter(spot -> spot.sort() == Sort.JOB && leeway(spot).mayCreate)
                    .forEach(spot -> round.jobs.mayHaveRun(spot, item));
        }
        wishes.forEach((spot, wish) -> JobChecks.result(spot, wish, settled.at(spot), marks)
                .ifPresent(end -> round.jobs.noteRecorded(spot, wish.item(), end)));
        Map<Spot, Set<String>> formers = new HashMap<>();
        settled.copies(marks).forEach(spot -> formers.put(spot, leeway(spot).formers));
        BrakeHistory brake = new BrakeChecks(round, marks, settled, wishes.keySet(), this::leeway).next();
        return new Round(round.world(), settled, formers, round.pullEdges, round.jobs, brake);
    }

    Leeway leeway(Spot spot) {
        return leeways.computeIfAbsent(spot, each -> new Leeway(each, round, choices));
    }
}
