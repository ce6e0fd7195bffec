package dev.drover.itest.convergence;

import dev.drover.itest.Ref;
import dev.drover.itest.convergence.BrakeHistory.Deletion;
import dev.drover.itest.convergence.Findings.Seen;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks that no more was deleted than the brake allows, and that the brake is engaged only with cause. */
record BrakeChecks(Round round, Marks marks, Snapshot now, Set<Spot> wanted, Function<Spot, Leeway> leeways) {
    private static final Duration WINDOW = Duration.ofMinutes(10);

    void check(Findings findings) {
        List<Deletion> deletions = deletions();
        findings.insist(
                !exceedsALimit(
                        deletions.stream().map(Deletion::spot).toList(),
                        deletions.stream()
                                .filter(Deletion::isStillOnHub)
                                .map(Deletion::spot)
                                .toList()),
                "more was deleted than " + round.brake.limits() + " allows: " + deletions);
        if (mustStayEngaged()) {
            findings.count(Seen.BRAKE_STAYED_ENGAGED);
            findings.insist(
                    newDeletions().findAny().isEmpty(),
                    "the brake was engaged, and let these go: " + newDeletions().toList());
        }
        List<String> heldEdges =
                round.world().edges().keySet().stream().filter(now::isBraked).toList();
        for (String edge : heldEdges) {
            findings.count(Seen.BRAKE_ENGAGED);
            findings.expect(
                    unwantedCopies().anyMatch(spot -> spot.edge().equals(edge) && now.isHeldByTheBrake(spot)),
                    edge + " shows WithdrawalHeld, and has nothing to delete");
            findings.expect(
                    exceedsALimit(possibleLosses(), possibleLosses()),
                    edge + " shows WithdrawalHeld, though at most these can have been lost: " + possibleLosses());
        }
    }

    /** The history for the next round, once this snapshot has passed. */
    BrakeHistory next() {
        Set<String> releasedUids = new HashSet<>(round.brake.releasedUids());
        if (round.isReleased) {
            Set<Ref> released = newPossibleLosses().map(Spot::ref).collect(Collectors.toSet());
            now.copies(marks)
                    .filter(spot -> released.contains(spot.ref()))
                    .forEach(spot -> releasedUids.add(Marks.uid(now.at(spot))));
        }
        boolean isEngaged = round.world().edges().keySet().stream().anyMatch(now::isBraked);
        return new BrakeHistory(
                round.brake.limits(),
                deletions(),
                possibleLosses(),
                releasedUids,
                unwantedCopies().filter(spot -> isEngaged).collect(Collectors.toSet()));
    }

    private boolean exceedsALimit(Collection<Spot> losses, Collection<Spot> ofObjectsOnHub) {
        BrakeLimits limits = round.brake.limits();
        return losses.stream().map(Spot::ref).distinct().count() > limits.objects()
                || ofObjectsOnHub.stream().map(Spot::edge).distinct().count() > limits.edges();
    }

    private Stream<Spot> unwantedCopies() {
        return now.copies(marks).filter(spot -> wanted.stream().noneMatch(each -> each.isWithin(spot)));
    }

    /** Whether every deletion that it held at the last checkpoint has been waiting ever since. */
    private boolean mustStayEngaged() {
        Set<Spot> held = round.brake.held();
        return !round.isReleased
                && held.stream().anyMatch(spot -> spot.sort() != Sort.NAMESPACE)
                && held.stream().allMatch(spot -> {
                    Leeway leeway = leeways.apply(spot);
                    return !leeway.mayBeWanted()
                            && !leeway.rules.contains(Removal.ORPHAN)
                            && !round.wasCleared(spot)
                            && !mayHaveDrained(spot);
                });
    }

    private List<Deletion> deletions() {
        if (round.isReleased) {
            return List.of();
        }
        return Stream.concat(round.brake.deletions().stream(), newDeletions())
                .filter(each -> Round.now().minus(each.notBefore()).compareTo(WINDOW) < 0)
                .toList();
    }

    /** Leaves out what the brake need not count: drains, replaced Jobs, and Namespaces. */
    private Stream<Deletion> newDeletions() {
        return round.before
                .copies(marks)
                .filter(spot -> !Marks.uid(round.before.at(spot)).equals(Marks.uid(now.at(spot))))
                .filter(spot -> !round.brake.releasedUids().contains(Marks.uid(round.before.at(spot))))
                .filter(spot -> spot.sort() != Sort.NAMESPACE && !round.wasCleared(spot) && !mayHaveDrained(spot))
                .filter(spot -> !round.mayReplaceJob(spot))
                .map(spot -> new Deletion(
                        spot,
                        round.states.stream()
                                .allMatch(state -> state.world().items().containsKey(spot.ref())),
                        round.start));
    }

    private boolean mayHaveDrained(Spot spot) {
        return round.versionsOfEdge(spot.edge()).stream().anyMatch(Edge::isDraining);
    }

    /** A release on a settled fleet covers every loss of its round, since nothing else happens in that round. */
    private Set<Spot> possibleLosses() {
        Set<Spot> losses = new HashSet<>(round.isReleased ? Set.of() : round.brake.possibleLosses());
        if (!round.isReleasedWhileSettled) {
            newPossibleLosses().forEach(losses::add);
        }
        return losses;
    }

    private Stream<Spot> newPossibleLosses() {
        Stream<Spot> mayHaveCome = round.refs().stream()
                .flatMap(round::spots)
                .filter(spot -> leeways.apply(spot).mayBeWanted());
        return Stream.concat(round.before.copies(marks), mayHaveCome)
                .filter(spot -> leeways.apply(spot).mayWithdraw || !wanted.contains(spot));
    }
}
