package dev.drover.itest.convergence.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedRemoval;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.ModelPolicy;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.oracle.CheckResults.Coverage;

/** Checks that nothing has happened to an object on an edge that {@link AllowedOutcomes} does not allow. */
record HistoryChecks(CheckpointInterval round, CopyMetadata ownership, ObservedFleet now, CheckResults findings) {
    void check(CopyId copyId, AllowedOutcomes allowed) {
        JsonNode known = round.known(copyId);
        JsonNode object = now.at(copyId);
        if (round.wasCleared(copyId) && known.isMissingNode() && isOnItsWayOut(copyId)) {
            return;
        }
        if (ownership.isUnmanaged(copyId.ref(), known) && !mayTake(copyId, known, allowed)) {
            untouched(copyId, known, object);
        } else if (!known.isMissingNode()
                && CopyMetadata.uid(known).equals(CopyMetadata.uid(object))
                && !CopyMetadata.isDeleting(object)) {
            survived(copyId, known, object, allowed);
        } else {
            if (!known.isMissingNode()) {
                findings.count(Coverage.DELETED);
                findings.require(
                        mayDelete(copyId, allowed) || isLostWithItsNamespace(copyId),
                        copyId + " was deleted" + (allowed.mayWithdraw ? ", not released" : ", though wanted or held"));
            }
            if (!object.isMissingNode() && !CopyMetadata.uid(known).equals(CopyMetadata.uid(object))) {
                appeared(copyId, object, allowed);
            }
        }
        checkVersion(copyId, object, allowed);
        JsonNode first = round.before.at(copyId);
        if (ownership.isOurs(copyId.ref(), first) && !round.wasCleared(copyId) && !mayDelete(copyId, allowed)) {
            findings.count(Coverage.KEPT_ITS_UID);
            findings.require(
                    CopyMetadata.uid(first).equals(CopyMetadata.uid(object)),
                    copyId + " lost its UID " + CopyMetadata.uid(first));
        }
        if (copyId.kind() == TestKind.JOB && ownership.isOurs(copyId.ref(), object)) {
            findings.require(round.jobs.isFirst(copyId, object), copyId + " was created twice for one hub Job");
        }
    }

    /** Checks that a copy has not run ahead of its rollout, and has not gone back to an earlier version. */
    private void checkVersion(CopyId copyId, JsonNode object, AllowedOutcomes allowed) {
        JsonNode first = round.before.at(copyId);
        int step = CopyMetadata.step(object);
        boolean isSameCopy =
                ownership.isOurs(copyId.ref(), first) && CopyMetadata.uid(first).equals(CopyMetadata.uid(object));
        // An edge that lacks a Secret of its revision gets the hub's present one.
        if (allowed.isBarred && (isSameCopy || copyId.kind() != TestKind.SECRET)) {
            ModelObject atCheckpoint = round.states.get(0).model().objects().get(copyId.ref());
            findings.count(Coverage.TOOK_NO_CHANGE);
            findings.require(
                    round.versions(copyId.ref()).stream()
                            .map(version -> CopyMetadata.step(version.body()))
                            .noneMatch(each -> each == step
                                    && (atCheckpoint == null || each != CopyMetadata.step(atCheckpoint.body()))),
                    copyId + " took the change of step " + step + " before its turn");
        }
        // Once a second policy lets go of a copy, the copy returns to the revision that its edge is on.
        if (isSameCopy && !allowed.mayWithdraw && allowed.formerPolicies.size() == 1) {
            int earlier = CopyMetadata.step(first);
            findings.require(
                    step >= earlier || round.revisions.mayBeLostByRestore(earlier),
                    copyId + " went back from step " + earlier + " to step " + step + " without an undo");
        }
    }

    private boolean isOnItsWayOut(CopyId copyId) {
        return CopyMetadata.isDeleting(now.at(copyId)) || CopyMetadata.isDeleting(now.at(copyId.namespaceId()));
    }

    private boolean mayTake(CopyId copyId, JsonNode unmanaged, AllowedOutcomes allowed) {
        return ownership.isReleased(unmanaged)
                ? allowed.mayCreate
                : allowed.mayAdopt && !CopyMetadata.hasAnOwner(copyId.ref(), unmanaged);
    }

    private void untouched(CopyId copyId, JsonNode known, JsonNode object) {
        if (isLostWithItsNamespace(copyId)) {
            return;
        }
        boolean isSame = copyId.kind().hasController()
                ? ownership.isReleased(object) && isAlike(copyId, known, object) && !CopyMetadata.isDeleting(object)
                : CopyMetadata.version(known).equals(CopyMetadata.version(object));
        findings.count(Coverage.UNMANAGED_UNTOUCHED);
        findings.require(
                isSame && CopyMetadata.uid(known).equals(CopyMetadata.uid(object)),
                copyId + " is not Drover's, and went from " + known + " to " + object);
    }

    /** No API lets Drover delete a Namespace only if it is still empty. */
    private boolean isLostWithItsNamespace(CopyId copyId) {
        JsonNode namespaceId = now.at(copyId.namespaceId());
        return round.unmanagedCreatedLate.containsKey(copyId)
                && (CopyMetadata.isDeleting(namespaceId)
                        || !CopyMetadata.uid(namespaceId).equals(round.unmanagedCreatedLate.get(copyId)));
    }

    private void survived(CopyId copyId, JsonNode known, JsonNode object, AllowedOutcomes allowed) {
        boolean wasOurs = ownership.isOurs(copyId.ref(), known);
        boolean mayChange = allowed.mayUpdate || (allowed.mayCreate && (allowed.mayWithdraw || !wasOurs));
        findings.require(
                mayChange || isAlike(copyId, known, object) || isRepaired(copyId, object, allowed),
                copyId + " was held, and went from " + copyId.kind().comparedFields(known) + " to "
                        + copyId.kind().comparedFields(object));
        if (mayChange
                && !allowed.mayReset
                && (copyId.kind() == TestKind.DEPLOYMENT || copyId.kind() == TestKind.GADGET)) {
            findings.count(Coverage.KEPT_ITS_OWN_FIELD);
            findings.require(
                    ModelPolicy.OWNED.stream().allMatch(field -> known.at(field).equals(object.at(field))),
                    copyId + " lost the edge's own value: " + known.path("spec") + " became " + object.path("spec"));
        }
        findings.require(
                CopyMetadata.annotation(known, CopyMetadata.NOTE)
                        .equals(CopyMetadata.annotation(object, CopyMetadata.NOTE)),
                copyId + " lost the annotation that the edge's admin added");
        if (ownership.isOurs(copyId.ref(), object)) {
            if (!wasOurs) {
                findings.count(Coverage.ADOPTED);
            }
        } else if (wasOurs || ownership.isReleased(known) != ownership.isReleased(object)) {
            released(copyId, object, allowed);
        }
    }

    private void appeared(CopyId copyId, JsonNode object, AllowedOutcomes allowed) {
        findings.count(Coverage.DELIVERED);
        findings.require(
                allowed.mayCreate || isRepaired(copyId, object, allowed),
                copyId + " was created, though unwanted or held");
        if (!ownership.isOurs(copyId.ref(), object)) {
            released(copyId, object, allowed);
        }
    }

    private boolean isRepaired(CopyId copyId, JsonNode object, AllowedOutcomes allowed) {
        JsonNode first = round.before.at(copyId);
        return allowed.mayRepair && ownership.isOurs(copyId.ref(), first) && isAlike(copyId, first, object);
    }

    private void released(CopyId copyId, JsonNode object, AllowedOutcomes allowed) {
        findings.count(Coverage.RELEASED);
        findings.require(
                ownership.isReleased(object)
                        && CopyMetadata.annotation(object, CopyMetadata.OBJECT).isEmpty(),
                copyId + " has wrong marks: " + object.path("metadata"));
        findings.require(allowed.mayWithdraw, copyId + " was released, though wanted or held");
        findings.require(
                mayRecord(copyId, ExpectedRemoval.ORPHAN, allowed) || mayHaveHeldData(copyId),
                copyId + " was released, not deleted");
    }

    private boolean mayDelete(CopyId copyId, AllowedOutcomes allowed) {
        boolean mayBeReplaced = allowed.mayCreate && round.mayReplaceJob(copyId);
        return mayBeReplaced || (allowed.mayWithdraw && mayRecord(copyId, ExpectedRemoval.DELETE, allowed));
    }

    private boolean mayRecord(CopyId copyId, ExpectedRemoval rule, AllowedOutcomes allowed) {
        return allowed.rules.contains(rule)
                || CopyMetadata.annotation(round.before.at(copyId), CopyMetadata.REMOVAL)
                        .equals(rule.text);
    }

    /** Whether a Namespace may have held an unmanaged object, a claim, or a copy that was to be released. */
    private boolean mayHaveHeldData(CopyId namespace) {
        return round.unmanagedCreated.stream()
                        .anyMatch(copyId -> copyId.namespaceId().equals(namespace))
                || round.sendableRefs()
                        .anyMatch(
                                ref -> TestKind.CLAIM.is(ref) && new CopyId(namespace.edge(), ref).isWithin(namespace))
                || round.before.edges().entrySet().stream()
                        .filter(each -> each.getKey().namespaceId().equals(namespace))
                        .anyMatch(each -> each.getKey().kind() == TestKind.CLAIM
                                || !ownership.isOurs(each.getKey().ref(), each.getValue())
                                || !CopyMetadata.annotation(each.getValue(), CopyMetadata.REMOVAL)
                                        .equals(ExpectedRemoval.DELETE.text));
    }

    private static boolean isAlike(CopyId copyId, JsonNode one, JsonNode other) {
        return copyId.kind().comparedFields(one).equals(copyId.kind().comparedFields(other));
    }
}
