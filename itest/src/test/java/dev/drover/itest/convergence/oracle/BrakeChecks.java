package dev.drover.itest.convergence.oracle;

import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedRemoval;
import dev.drover.itest.convergence.model.ModelEdge;
import dev.drover.itest.convergence.model.TestBrakeLimits;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.oracle.BrakeHistory.Deletion;
import dev.drover.itest.convergence.oracle.CheckResults.Seen;
import dev.drover.itest.support.ObjectRef;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks that no more was deleted than the brake allows, and that the brake is engaged only with cause. */
record BrakeChecks(
        CheckpointInterval round,
        CopyMetadata marks,
        ObservedFleet now,
        Set<CopyId> wanted,
        Function<CopyId, AllowedOutcomes> leeways) {
    private static final Duration WINDOW = Duration.ofMinutes(10);

    void check(CheckResults findings) {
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
            Set<ObjectRef> released = newPossibleLosses().map(CopyId::ref).collect(Collectors.toSet());
            now.copies(marks)
                    .filter(spot -> released.contains(spot.ref()))
                    .forEach(spot -> releasedUids.add(CopyMetadata.uid(now.at(spot))));
        }
        boolean isEngaged = round.world().edges().keySet().stream().anyMatch(now::isBraked);
        return new BrakeHistory(
                round.brake.limits(),
                deletions(),
                possibleLosses(),
                releasedUids,
                unwantedCopies().filter(spot -> isEngaged).collect(Collectors.toSet()));
    }

    private boolean exceedsALimit(Collection<CopyId> losses, Collection<CopyId> ofObjectsOnHub) {
        TestBrakeLimits limits = round.brake.limits();
        return losses.stream().map(CopyId::ref).distinct().count() > limits.objects()
                || ofObjectsOnHub.stream().map(CopyId::edge).distinct().count() > limits.edges();
    }

    private Stream<CopyId> unwantedCopies() {
        return now.copies(marks).filter(spot -> wanted.stream().noneMatch(each -> each.isWithin(spot)));
    }

    /** Whether every deletion that it held at the last checkpoint has been waiting ever since. */
    private boolean mustStayEngaged() {
        Set<CopyId> held = round.brake.held();
        return !round.isReleased
                && held.stream().anyMatch(spot -> spot.sort() != TestKind.NAMESPACE)
                && held.stream().allMatch(spot -> {
                    AllowedOutcomes leeway = leeways.apply(spot);
                    return !leeway.mayBeWanted()
                            && !leeway.rules.contains(ExpectedRemoval.ORPHAN)
                            && !round.wasCleared(spot)
                            && !mayHaveDrained(spot);
                });
    }

    private List<Deletion> deletions() {
        if (round.isReleased) {
            return List.of();
        }
        return Stream.concat(round.brake.deletions().stream(), newDeletions())
                .filter(each -> CheckpointInterval.now().minus(each.notBefore()).compareTo(WINDOW) < 0)
                .toList();
    }

    /** Leaves out what the brake need not count: drains, replaced Jobs, and Namespaces. */
    private Stream<Deletion> newDeletions() {
        return round.before
                .copies(marks)
                .filter(spot -> !CopyMetadata.uid(round.before.at(spot)).equals(CopyMetadata.uid(now.at(spot))))
                .filter(spot -> !round.brake.releasedUids().contains(CopyMetadata.uid(round.before.at(spot))))
                .filter(spot -> spot.sort() != TestKind.NAMESPACE && !round.wasCleared(spot) && !mayHaveDrained(spot))
                .filter(spot -> !round.mayReplaceJob(spot))
                .map(spot -> new Deletion(
                        spot,
                        round.states.stream()
                                .allMatch(state -> state.world().items().containsKey(spot.ref())),
                        round.start));
    }

    private boolean mayHaveDrained(CopyId spot) {
        return round.versionsOfEdge(spot.edge()).stream().anyMatch(ModelEdge::isDraining);
    }

    /** A release on a settled fleet covers every loss of its round, since nothing else happens in that round. */
    private Set<CopyId> possibleLosses() {
        Set<CopyId> losses = new HashSet<>(round.isReleased ? Set.of() : round.brake.possibleLosses());
        if (!round.isReleasedWhileSettled) {
            newPossibleLosses().forEach(losses::add);
        }
        return losses;
    }

    private Stream<CopyId> newPossibleLosses() {
        Stream<CopyId> mayHaveCome = round.refs().stream()
                .flatMap(round::spots)
                .filter(spot -> leeways.apply(spot).mayBeWanted());
        return Stream.concat(round.before.copies(marks), mayHaveCome)
                .filter(spot -> leeways.apply(spot).mayWithdraw || !wanted.contains(spot));
    }
}
