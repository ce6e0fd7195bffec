package dev.drover.itest.convergence.oracle;

import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedRemoval;
import dev.drover.itest.convergence.model.ModelEdge;
import dev.drover.itest.convergence.model.TestBrakeLimits;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.oracle.BrakeHistory.Deletion;
import dev.drover.itest.convergence.oracle.CheckResults.Coverage;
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
        CopyMetadata ownership,
        ObservedFleet now,
        Set<CopyId> wanted,
        Function<CopyId, AllowedOutcomes> allowedOutcomes) {
    private static final Duration WINDOW = Duration.ofMinutes(10);

    void check(CheckResults findings) {
        List<Deletion> deletions = deletions();
        findings.require(
                !exceedsALimit(
                        deletions.stream().map(Deletion::copyId).toList(),
                        deletions.stream()
                                .filter(Deletion::isStillOnHub)
                                .map(Deletion::copyId)
                                .toList()),
                "more was deleted than " + round.brake.limits() + " allows: " + deletions);
        if (mustStayEngaged()) {
            findings.count(Coverage.BRAKE_STAYED_ENGAGED);
            findings.require(
                    newDeletions().findAny().isEmpty(),
                    "the brake was engaged, and let these go: " + newDeletions().toList());
        }
        List<String> heldEdges =
                round.model().edges().keySet().stream().filter(now::isBraked).toList();
        for (String edge : heldEdges) {
            findings.count(Coverage.BRAKE_ENGAGED);
            findings.expect(
                    unwantedCopies().anyMatch(copyId -> copyId.edge().equals(edge) && now.isHeldByTheBrake(copyId)),
                    edge + " shows WithdrawalHeld, and has nothing to delete");
            findings.expect(
                    exceedsALimit(possibleLosses(), possibleLosses()),
                    edge + " shows WithdrawalHeld, though at most these can have been lost: " + possibleLosses());
        }
    }

    /** Returns the history for the next round, once this snapshot has passed. */
    BrakeHistory next() {
        Set<String> releasedUids = new HashSet<>(round.brake.releasedUids());
        if (round.isReleased) {
            Set<ObjectRef> released = newPossibleLosses().map(CopyId::ref).collect(Collectors.toSet());
            now.copies(ownership)
                    .filter(copyId -> released.contains(copyId.ref()))
                    .forEach(copyId -> releasedUids.add(CopyMetadata.uid(now.at(copyId))));
        }
        boolean isEngaged = round.model().edges().keySet().stream().anyMatch(now::isBraked);
        return new BrakeHistory(
                round.brake.limits(),
                deletions(),
                possibleLosses(),
                releasedUids,
                unwantedCopies().filter(copyId -> isEngaged).collect(Collectors.toSet()));
    }

    private boolean exceedsALimit(Collection<CopyId> losses, Collection<CopyId> ofObjectsOnHub) {
        TestBrakeLimits limits = round.brake.limits();
        return losses.stream().map(CopyId::ref).distinct().count() > limits.objects()
                || ofObjectsOnHub.stream().map(CopyId::edge).distinct().count() > limits.edges();
    }

    private Stream<CopyId> unwantedCopies() {
        return now.copies(ownership).filter(copyId -> wanted.stream().noneMatch(each -> each.isWithin(copyId)));
    }

    /** Whether every deletion that the brake held at the last checkpoint has been waiting ever since. */
    private boolean mustStayEngaged() {
        Set<CopyId> held = round.brake.held();
        return !round.isReleased
                && held.stream().anyMatch(copyId -> copyId.kind() != TestKind.NAMESPACE)
                && held.stream().allMatch(copyId -> {
                    AllowedOutcomes allowed = allowedOutcomes.apply(copyId);
                    return !allowed.mayBeWanted()
                            && !allowed.rules.contains(ExpectedRemoval.ORPHAN)
                            && !round.wasCleared(copyId)
                            && !mayHaveDrained(copyId);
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
                .copies(ownership)
                .filter(copyId -> !CopyMetadata.uid(round.before.at(copyId)).equals(CopyMetadata.uid(now.at(copyId))))
                .filter(copyId -> !round.brake.releasedUids().contains(CopyMetadata.uid(round.before.at(copyId))))
                .filter(copyId ->
                        copyId.kind() != TestKind.NAMESPACE && !round.wasCleared(copyId) && !mayHaveDrained(copyId))
                .filter(copyId -> !round.mayReplaceJob(copyId))
                .map(copyId -> new Deletion(
                        copyId,
                        round.states.stream()
                                .allMatch(state -> state.model().objects().containsKey(copyId.ref())),
                        round.start));
    }

    private boolean mayHaveDrained(CopyId copyId) {
        return round.versionsOfEdge(copyId.edge()).stream().anyMatch(ModelEdge::isDraining);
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
        Stream<CopyId> mayHaveCome = round.sendableRefs()
                .flatMap(round::copyIds)
                .filter(copyId -> allowedOutcomes.apply(copyId).mayBeWanted());
        return Stream.concat(round.before.copies(ownership), mayHaveCome)
                .filter(copyId -> allowedOutcomes.apply(copyId).mayWithdraw || !wanted.contains(copyId));
    }
}
