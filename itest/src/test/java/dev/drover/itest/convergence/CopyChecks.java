package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.Findings.Seen;
import java.util.Map;

/** Checks that a spot holds what the hub now asks for. */
record CopyChecks(Round round, Marks marks, Snapshot now, Map<Spot, Wish> wishes, Turns turns, Findings findings) {
    void check(Spot spot, Leeway leeway) {
        JsonNode object = now.at(spot);
        Wish wish = wishes.get(spot);
        findings.expect(!Marks.isDeleting(object), spot + " is still being deleted");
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
                    wish.adopts() && spot.sort() != Sort.NAMESPACE && !Marks.hasAnOwner(spot.ref(), object);
            boolean isDue = (isAdoptable || marks.isReleased(object)) && !wish.isCreateOnly();
            findings.expect(!isDue, spot + " has not been taken over");
        }
    }

    private boolean mayLinger(Spot spot, Leeway leeway) {
        World world = round.world();
        return world.edges().get(spot.edge()).isSuspended()
                || now.isHeldByTheBrake(spot)
                || turns.mayWait(spot)
                || world.policies().values().stream()
                        .anyMatch(policy -> policy.terms().isSuspended() && leeway.formers.contains(policy.name()))
                || now.copies(marks).anyMatch(copy -> copy.home().equals(spot))
                || wishes.keySet().stream().anyMatch(wanted -> wanted.home().equals(spot));
    }

    private void compare(Spot spot, JsonNode copy, Wish wish) {
        JsonNode essence = wish.essenceOf(copy);
        if (wish.isHeld() || wish.isCreateOnly() || turns.mayWait(spot)) {
            findings.count(Seen.HELD);
            String step = Marks.annotation(copy, Marks.STEP);
            findings.expect(
                    step.isEmpty()
                            || step.equals(Marks.annotation(round.known(spot), Marks.STEP))
                            || round.versions(spot.ref()).stream()
                                    .anyMatch(item -> step.equals(Marks.annotation(item.body(), Marks.STEP))),
                    spot + " is of a version that neither it nor the hub had in this round: " + essence);
        } else {
            findings.count(Seen.COMPARED);
            findings.expect(essence.equals(wish.essence()), spot + " is " + essence + ", not " + wish.essence());
        }
        // A Namespace also answers to the policies of what is in it.
        boolean isOpen = spot.sort() == Sort.NAMESPACE && wish.removal() == Removal.DELETE;
        String recorded = Marks.annotation(copy, Marks.REMOVAL);
        findings.expect(
                isOpen || wish.isUnrenderable() || recorded.equals(wish.removal().word),
                spot + " records the rule " + recorded + ", not " + wish.removal().word);
    }

    /** Whether a Job may have had its one creation, or its edge has restarted and so cannot show that it has not. */
    private boolean isSpent(Spot spot, Wish wish, Leeway leeway) {
        return spot.sort() == Sort.JOB
                && (round.jobs.mayBeSpent(spot, wish.item())
                        || round.stopped.contains(spot.edge())
                        || round.wasCleared(spot)
                        || leeway.mayWithdraw);
    }
}
