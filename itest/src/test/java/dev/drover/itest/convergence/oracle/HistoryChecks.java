package dev.drover.itest.convergence.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedRemoval;
import dev.drover.itest.convergence.model.ModelPolicy;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.oracle.CheckResults.Seen;

/** Checks that nothing has happened at a spot that Drover was not entitled to do. */
record HistoryChecks(CheckpointInterval round, CopyMetadata marks, ObservedFleet now, CheckResults findings) {
    void check(CopyId spot, AllowedOutcomes leeway) {
        JsonNode known = round.known(spot);
        JsonNode object = now.at(spot);
        if (round.wasCleared(spot) && known.isMissingNode() && isOnItsWayOut(spot)) {
            return;
        }
        if (marks.isStranger(spot.ref(), known) && !mayTake(spot, known, leeway)) {
            untouched(spot, known, object);
        } else if (!known.isMissingNode()
                && CopyMetadata.uid(known).equals(CopyMetadata.uid(object))
                && !CopyMetadata.isDeleting(object)) {
            survived(spot, known, object, leeway);
        } else {
            if (!known.isMissingNode()) {
                findings.count(Seen.DELETED);
                findings.insist(
                        mayDelete(spot, leeway) || isLostWithItsNamespace(spot),
                        spot + " was deleted" + (leeway.mayWithdraw ? ", not released" : ", though wanted or held"));
            }
            if (!object.isMissingNode() && !CopyMetadata.uid(known).equals(CopyMetadata.uid(object))) {
                appeared(spot, object, leeway);
            }
        }
        JsonNode first = round.before.at(spot);
        if (marks.isOurs(spot.ref(), first) && !round.wasCleared(spot) && !mayDelete(spot, leeway)) {
            findings.count(Seen.KEPT_ITS_UID);
            findings.insist(
                    CopyMetadata.uid(first).equals(CopyMetadata.uid(object)),
                    spot + " lost its UID " + CopyMetadata.uid(first));
        }
        if (spot.sort() == TestKind.JOB && marks.isOurs(spot.ref(), object)) {
            findings.insist(round.jobs.isFirst(spot, object), spot + " was created twice for one hub Job");
        }
    }

    private boolean isOnItsWayOut(CopyId spot) {
        return CopyMetadata.isDeleting(now.at(spot)) || CopyMetadata.isDeleting(now.at(spot.home()));
    }

    private boolean mayTake(CopyId spot, JsonNode stranger, AllowedOutcomes leeway) {
        return marks.isReleased(stranger)
                ? leeway.mayCreate
                : leeway.mayAdopt && !CopyMetadata.hasAnOwner(spot.ref(), stranger);
    }

    private void untouched(CopyId spot, JsonNode known, JsonNode object) {
        if (isLostWithItsNamespace(spot)) {
            return;
        }
        boolean isSame = spot.sort().hasController()
                ? marks.isReleased(object) && isAlike(spot, known, object) && !CopyMetadata.isDeleting(object)
                : CopyMetadata.version(known).equals(CopyMetadata.version(object));
        findings.count(Seen.STRANGER_UNTOUCHED);
        findings.insist(
                isSame && CopyMetadata.uid(known).equals(CopyMetadata.uid(object)),
                spot + " is not Drover's, and went from " + known + " to " + object);
    }

    /** No API lets Drover delete a Namespace only if it is still empty. */
    private boolean isLostWithItsNamespace(CopyId spot) {
        JsonNode home = now.at(spot.home());
        return round.plantedLate.containsKey(spot)
                && (CopyMetadata.isDeleting(home) || !CopyMetadata.uid(home).equals(round.plantedLate.get(spot)));
    }

    private void survived(CopyId spot, JsonNode known, JsonNode object, AllowedOutcomes leeway) {
        boolean wasOurs = marks.isOurs(spot.ref(), known);
        boolean mayChange = leeway.mayUpdate || (leeway.mayCreate && (leeway.mayWithdraw || !wasOurs));
        findings.insist(
                mayChange || isAlike(spot, known, object) || isRepaired(spot, object, leeway),
                spot + " was held, and went from " + spot.sort().essence(known) + " to "
                        + spot.sort().essence(object));
        if (mayChange && !leeway.mayReset && (spot.sort() == TestKind.DEPLOYMENT || spot.sort() == TestKind.GADGET)) {
            findings.count(Seen.KEPT_ITS_OWN_FIELD);
            findings.insist(
                    ModelPolicy.OWNED.stream().allMatch(field -> known.at(field).equals(object.at(field))),
                    spot + " lost the edge's own value: " + known.path("spec") + " became " + object.path("spec"));
        }
        findings.insist(
                CopyMetadata.annotation(known, CopyMetadata.NOTE)
                        .equals(CopyMetadata.annotation(object, CopyMetadata.NOTE)),
                spot + " lost the annotation that the edge's admin added");
        if (marks.isOurs(spot.ref(), object)) {
            if (!wasOurs) {
                findings.count(Seen.ADOPTED);
            }
        } else if (wasOurs || marks.isReleased(known) != marks.isReleased(object)) {
            released(spot, object, leeway);
        }
    }

    private void appeared(CopyId spot, JsonNode object, AllowedOutcomes leeway) {
        findings.count(Seen.DELIVERED);
        findings.insist(
                leeway.mayCreate || isRepaired(spot, object, leeway), spot + " was created, though unwanted or held");
        if (!marks.isOurs(spot.ref(), object)) {
            released(spot, object, leeway);
        }
    }

    private boolean isRepaired(CopyId spot, JsonNode object, AllowedOutcomes leeway) {
        JsonNode first = round.before.at(spot);
        return leeway.mayRepair && marks.isOurs(spot.ref(), first) && isAlike(spot, first, object);
    }

    private void released(CopyId spot, JsonNode object, AllowedOutcomes leeway) {
        findings.count(Seen.RELEASED);
        findings.insist(
                marks.isReleased(object)
                        && CopyMetadata.annotation(object, CopyMetadata.OBJECT).isEmpty(),
                spot + " has wrong marks: " + object.path("metadata"));
        findings.insist(leeway.mayWithdraw, spot + " was released, though wanted or held");
        findings.insist(
                mayRecord(spot, ExpectedRemoval.ORPHAN, leeway) || mayHaveHeldData(spot),
                spot + " was released, not deleted");
    }

    private boolean mayDelete(CopyId spot, AllowedOutcomes leeway) {
        boolean mayBeReplaced = leeway.mayCreate && round.mayReplaceJob(spot);
        return mayBeReplaced || (leeway.mayWithdraw && mayRecord(spot, ExpectedRemoval.DELETE, leeway));
    }

    private boolean mayRecord(CopyId spot, ExpectedRemoval rule, AllowedOutcomes leeway) {
        return leeway.rules.contains(rule)
                || CopyMetadata.annotation(round.before.at(spot), CopyMetadata.REMOVAL)
                        .equals(rule.word);
    }

    /** Whether a Namespace may have held a stranger, a claim, or a copy that was to be released. */
    private boolean mayHaveHeldData(CopyId namespace) {
        return round.planted.stream().anyMatch(spot -> spot.home().equals(namespace))
                || round.refs().stream()
                        .anyMatch(
                                ref -> TestKind.CLAIM.is(ref) && new CopyId(namespace.edge(), ref).isWithin(namespace))
                || round.before.edges().entrySet().stream()
                        .filter(each -> each.getKey().home().equals(namespace))
                        .anyMatch(each -> each.getKey().sort() == TestKind.CLAIM
                                || !marks.isOurs(each.getKey().ref(), each.getValue())
                                || !CopyMetadata.annotation(each.getValue(), CopyMetadata.REMOVAL)
                                        .equals(ExpectedRemoval.DELETE.word));
    }

    private static boolean isAlike(CopyId spot, JsonNode one, JsonNode other) {
        return spot.sort().essence(one).equals(spot.sort().essence(other));
    }
}
