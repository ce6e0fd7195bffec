package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.Findings.Seen;

/** Checks that nothing has happened at a spot that Drover was not entitled to do. */
record PastChecks(Round round, Marks marks, Snapshot now, Findings findings) {
    void check(Spot spot, Leeway leeway) {
        JsonNode known = round.known(spot);
        JsonNode object = now.at(spot);
        if (round.wasCleared(spot) && known.isMissingNode() && isOnItsWayOut(spot)) {
            return;
        }
        if (marks.isStranger(spot.ref(), known) && !mayTake(spot, known, leeway)) {
            untouched(spot, known, object);
        } else if (!known.isMissingNode() && Marks.uid(known).equals(Marks.uid(object)) && !Marks.isDeleting(object)) {
            survived(spot, known, object, leeway);
        } else {
            if (!known.isMissingNode()) {
                findings.count(Seen.DELETED);
                findings.insist(
                        mayDelete(spot, leeway) || isLostWithItsNamespace(spot),
                        spot + " was deleted" + (leeway.mayWithdraw ? ", not released" : ", though wanted or held"));
            }
            if (!object.isMissingNode() && !Marks.uid(known).equals(Marks.uid(object))) {
                appeared(spot, object, leeway);
            }
        }
        JsonNode first = round.before.at(spot);
        if (marks.isOurs(spot.ref(), first) && !round.wasCleared(spot) && !mayDelete(spot, leeway)) {
            findings.count(Seen.KEPT_ITS_UID);
            findings.insist(Marks.uid(first).equals(Marks.uid(object)), spot + " lost its UID " + Marks.uid(first));
        }
        if (spot.sort() == Sort.JOB && marks.isOurs(spot.ref(), object)) {
            findings.insist(round.jobs.isFirst(spot, object), spot + " was created twice for one hub Job");
        }
    }

    private boolean isOnItsWayOut(Spot spot) {
        return Marks.isDeleting(now.at(spot)) || Marks.isDeleting(now.at(spot.home()));
    }

    private boolean mayTake(Spot spot, JsonNode stranger, Leeway leeway) {
        return marks.isReleased(stranger)
                ? leeway.mayCreate
                : leeway.mayAdopt && !Marks.hasAnOwner(spot.ref(), stranger);
    }

    private void untouched(Spot spot, JsonNode known, JsonNode object) {
        if (isLostWithItsNamespace(spot)) {
            return;
        }
        boolean isSame = spot.sort().hasController()
                ? marks.isReleased(object) && isAlike(spot, known, object) && !Marks.isDeleting(object)
                : Marks.version(known).equals(Marks.version(object));
        findings.count(Seen.STRANGER_UNTOUCHED);
        findings.insist(
                isSame && Marks.uid(known).equals(Marks.uid(object)),
                spot + " is not Drover's, and went from " + known + " to " + object);
    }

    /** No API lets Drover delete a Namespace only if it is still empty. */
    private boolean isLostWithItsNamespace(Spot spot) {
        JsonNode home = now.at(spot.home());
        return round.plantedLate.containsKey(spot)
                && (Marks.isDeleting(home) || !Marks.uid(home).equals(round.plantedLate.get(spot)));
    }

    private void survived(Spot spot, JsonNode known, JsonNode object, Leeway leeway) {
        boolean wasOurs = marks.isOurs(spot.ref(), known);
        boolean mayChange = leeway.mayUpdate || (leeway.mayCreate && (leeway.mayWithdraw || !wasOurs));
        findings.insist(
                mayChange || isAlike(spot, known, object) || isRepaired(spot, object, leeway),
                spot + " was held, and went from " + spot.sort().essence(known) + " to "
                        + spot.sort().essence(object));
        if (mayChange && !leeway.mayReset && (spot.sort() == Sort.DEPLOYMENT || spot.sort() == Sort.GADGET)) {
            findings.count(Seen.KEPT_ITS_OWN_FIELD);
            findings.insist(
                    Policy.OWNED.stream().allMatch(field -> known.at(field).equals(object.at(field))),
                    spot + " lost the edge's own value: " + known.path("spec") + " became " + object.path("spec"));
        }
        findings.insist(
                Marks.annotation(known, Marks.NOTE).equals(Marks.annotation(object, Marks.NOTE)),
                spot + " lost the annotation that the edge's admin added");
        if (marks.isOurs(spot.ref(), object)) {
            if (!wasOurs) {
                findings.count(Seen.ADOPTED);
            }
        } else if (wasOurs || marks.isReleased(known) != marks.isReleased(object)) {
            released(spot, object, leeway);
        }
    }

    private void appeared(Spot spot, JsonNode object, Leeway leeway) {
        findings.count(Seen.DELIVERED);
        findings.insist(
                leeway.mayCreate || isRepaired(spot, object, leeway), spot + " was created, though unwanted or held");
        if (!marks.isOurs(spot.ref(), object)) {
            released(spot, object, leeway);
        }
    }

    private boolean isRepaired(Spot spot, JsonNode object, Leeway leeway) {
        JsonNode first = round.before.at(spot);
        return leeway.mayRepair && marks.isOurs(spot.ref(), first) && isAlike(spot, first, object);
    }

    private void released(Spot spot, JsonNode object, Leeway leeway) {
        findings.count(Seen.RELEASED);
        findings.insist(
                marks.isReleased(object)
                        && Marks.annotation(object, Marks.OBJECT).isEmpty(),
                spot + " has wrong marks: " + object.path("metadata"));
        findings.insist(leeway.mayWithdraw, spot + " was released, though wanted or held");
        findings.insist(
                mayRecord(spot, Removal.ORPHAN, leeway) || mayHaveHeldData(spot), spot + " was released, not deleted");
    }

    private boolean mayDelete(Spot spot, Leeway leeway) {
        boolean mayBeReplaced = leeway.mayCreate && round.mayReplaceJob(spot);
        return mayBeReplaced || (leeway.mayWithdraw && mayRecord(spot, Removal.DELETE, leeway));
    }

    private boolean mayRecord(Spot spot, Removal rule, Leeway leeway) {
        return leeway.rules.contains(rule)
                || Marks.annotation(round.before.at(spot), Marks.REMOVAL).equals(rule.word);
    }

    /** Whether a Namespace may have held a stranger, a claim, or a copy that was to be released. */
    private boolean mayHaveHeldData(Spot namespace) {
        return round.planted.stream().anyMatch(spot -> spot.home().equals(namespace))
                || round.refs().stream()
                        .anyMatch(ref -> Sort.CLAIM.is(ref) && new Spot(namespace.edge(), ref).isWithin(namespace))
                || round.before.edges().entrySet().stream()
                        .filter(each -> each.getKey().home().equals(namespace))
                        .anyMatch(each -> each.getKey().sort() == Sort.CLAIM
                                || !marks.isOurs(each.getKey().ref(), each.getValue())
                                || !Marks.annotation(each.getValue(), Marks.REMOVAL)
                                        .equals(Removal.DELETE.word));
    }

    private static boolean isAlike(Spot spot, JsonNode one, JsonNode other) {
        return spot.sort().essence(one).equals(spot.sort().essence(other));
    }
}
