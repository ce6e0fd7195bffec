package dev.drover.itest.convergence.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedCopy;
import dev.drover.itest.convergence.model.ExpectedRemoval;
import dev.drover.itest.convergence.model.HubModel;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.oracle.CheckResults.Seen;
import java.util.Map;

/** Checks that a spot holds what the hub now asks for. */
record CopyChecks(
        CheckpointInterval round,
        CopyMetadata marks,
        ObservedFleet now,
        Map<CopyId, ExpectedCopy> wishes,
        AllowedRolloutWaits turns,
        CheckResults findings) {
    void check(CopyId spot, AllowedOutcomes leeway) {
        JsonNode object = now.at(spot);
        ExpectedCopy wish = wishes.get(spot);
        findings.expect(!CopyMetadata.isDeleting(object), spot + " is still being deleted");
        if (wish == null) {
            findings.expect(!marks.isOurs(spot.ref(), object) || mayLinger(spot, leeway), spot + " is an orphan");
        } else if (marks.isOurs(spot.ref(), object)) {
            compare(spot, object, wish);
        } else if (wish.isHeld() || turns.mayWait(spot)) {
            findings.count(wish.isHeld() ? Seen.HELD : Seen.AWAITED_ITS_TURN);
        } else if (object.isMissingNode()) {
            findings.expect(isSpent(spot, wish, leeway), spot + " is missing");
        } else {
            boolean isAdoptable =
                    wish.adopts() && spot.sort() != TestKind.NAMESPACE && !CopyMetadata.hasAnOwner(spot.ref(), object);
            boolean isDue = (isAdoptable || marks.isReleased(object)) && !wish.isCreateOnly();
            findings.expect(!isDue, spot + " has not been taken over");
        }
    }

    private boolean mayLinger(CopyId spot, AllowedOutcomes leeway) {
        HubModel world = round.world();
        return world.edges().get(spot.edge()).isSuspended()
                || now.isHeldByTheBrake(spot)
                || turns.mayWait(spot)
                || world.policies().values().stream()
                        .anyMatch(policy -> policy.terms().isSuspended() && leeway.formers.contains(policy.name()))
                || now.copies(marks).anyMatch(copy -> copy.home().equals(spot))
                || wishes.keySet().stream().anyMatch(wanted -> wanted.home().equals(spot));
    }

    private void compare(CopyId spot, JsonNode copy, ExpectedCopy wish) {
        JsonNode essence = wish.essenceOf(copy);
        if (wish.isHeld() || wish.isCreateOnly() || turns.mayWait(spot)) {
            findings.count(Seen.HELD);
            String step = CopyMetadata.annotation(copy, CopyMetadata.STEP);
            findings.expect(
                    step.isEmpty()
                            || step.equals(CopyMetadata.annotation(round.known(spot), CopyMetadata.STEP))
                            || round.versions(spot.ref()).stream()
                                    .anyMatch(item ->
                                            step.equals(CopyMetadata.annotation(item.body(), CopyMetadata.STEP))),
                    spot + " is of a version that neither it nor the hub had in this round: " + essence);
        } else {
            findings.count(Seen.COMPARED);
            findings.expect(essence.equals(wish.essence()), spot + " is " + essence + ", not " + wish.essence());
        }
        // A Namespace also answers to the policies of what is in it.
        boolean isOpen = spot.sort() == TestKind.NAMESPACE && wish.removal() == ExpectedRemoval.DELETE;
        String recorded = CopyMetadata.annotation(copy, CopyMetadata.REMOVAL);
        findings.expect(
                isOpen || wish.isUnrenderable() || recorded.equals(wish.removal().word),
                spot + " records the rule " + recorded + ", not " + wish.removal().word);
    }

    /** Whether a Job may have had its one creation, or its edge has restarted and so cannot show that it has not. */
    private boolean isSpent(CopyId spot, ExpectedCopy wish, AllowedOutcomes leeway) {
        return spot.sort() == TestKind.JOB
                && (round.jobs.mayBeSpent(spot, wish.item())
                        || round.stopped.contains(spot.edge())
                        || round.wasCleared(spot)
                        || leeway.mayWithdraw);
    }
}
