package dev.drover.itest.convergence;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Holds snapshots against a round that has ended. It and all that it calls follow the design, and use none of Drover's
 * own code.
 */
final class Judge {
    private final Round round;
    private final Marks marks;
    private final Jobs jobs;
    private final Choices choices;
    private final Map<Spot, Leeway> leeways = new HashMap<>();

    Judge(Round round, Marks marks, Jobs jobs) {
        this.round = round;
        this.marks = marks;
        this.jobs = jobs;
        this.choices = new Choices(round);
    }

    Findings judge(Snapshot now) {
        Findings findings = new Findings();
        Map<Spot, Wish> wishes = Wish.all(round.world(), now);
        Set<Spot> spots = new HashSet<>(wishes.keySet());
        spots.addAll(now.edges().keySet());
        spots.addAll(round.before.edges().keySet());
        spots.addAll(round.knownSpots());
        PastChecks past = new PastChecks(round, marks, jobs, now, findings);
        Turns turns = new Turns(round.world(), marks, now, wishes, spot -> leeway(spot).formers);
        CopyChecks copies = new CopyChecks(round, marks, jobs, now, wishes, turns, findings);
        for (Spot spot : spots) {
            past.check(spot, leeway(spot));
            copies.check(spot, leeway(spot));
        }
        choices.check(now, findings);
        new HubChecks(round.world(), marks, now, wishes, turns, round.pullEdges, findings).check();
        return findings;
    }

    /** Starts the next round from a snapshot that has passed. */
    Round accept(Snapshot settled) {
        for (Item item : round.world().items().values()) {
            round.world().edges().keySet().stream()
                    .map(edge -> new Spot(edge, item.ref()))
                    .filter(spot -> spot.sort() == Sort.JOB && leeway(spot).mayCreate)
                    .forEach(spot -> jobs.mayHaveRun(spot, item));
        }
        Map<Spot, Set<String>> formers = new HashMap<>();
        settled.edges().forEach((spot, object) -> {
            if (marks.isOurs(spot.ref(), object)) {
                formers.put(spot, leeway(spot).formers);
            }
        });
        return new Round(round.world(), settled, formers, round.pullEdges);
    }

    Leeway leeway(Spot spot) {
        return leeways.computeIfAbsent(spot, each -> new Leeway(each, round, choices));
    }
}
