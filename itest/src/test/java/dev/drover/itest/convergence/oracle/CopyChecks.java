package dev.drover.itest.convergence.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedCopy;
import dev.drover.itest.convergence.model.ExpectedRemoval;
import dev.drover.itest.convergence.model.HubModel;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.oracle.CheckResults.Coverage;
import java.util.Map;

/** Checks that an edge holds the copy that the hub now asks for, and no copy that the hub does not ask for. */
record CopyChecks(
        CheckpointInterval round,
        CopyMetadata ownership,
        ObservedFleet now,
        Map<CopyId, ExpectedCopy> expectedCopies,
        AllowedRolloutWaits rolloutWaits,
        CheckResults findings) {
    void check(CopyId copyId, AllowedOutcomes allowed) {
        JsonNode object = now.at(copyId);
        ExpectedCopy expected = expectedCopies.get(copyId);
        findings.expect(!CopyMetadata.isDeleting(object), copyId + " is still being deleted");
        if (expected == null) {
            findings.expect(
                    !ownership.isOurs(copyId.ref(), object) || mayRemain(copyId, allowed), copyId + " is an orphan");
        } else if (ownership.isOurs(copyId.ref(), object)) {
            compare(copyId, object, expected, allowed);
        } else if (expected.isHeld() || rolloutWaits.mayWait(copyId)) {
            findings.count(expected.isHeld() ? Coverage.HELD : Coverage.AWAITED_ROLLOUT);
        } else if (object.isMissingNode()) {
            findings.expect(mayHaveBeenCreated(copyId, expected, allowed), copyId + " is missing");
        } else {
            boolean isAdoptable = expected.adopts()
                    && copyId.kind() != TestKind.NAMESPACE
                    && !CopyMetadata.hasAnOwner(copyId.ref(), object);
            boolean isDue = (isAdoptable || ownership.isReleased(object)) && !expected.isCreateOnly();
            findings.expect(!isDue, copyId + " has not been taken over");
        }
    }

    private boolean mayRemain(CopyId copyId, AllowedOutcomes allowed) {
        HubModel model = round.model();
        return model.edges().get(copyId.edge()).isSuspended()
                || now.isHeldByTheBrake(copyId)
                || rolloutWaits.mayWait(copyId)
                || model.policies().values().stream()
                        .anyMatch(policy ->
                                policy.options().isSuspended() && allowed.formerPolicies.contains(policy.name()))
                || now.copies(ownership).anyMatch(copy -> copy.namespaceId().equals(copyId))
                || expectedCopies.keySet().stream()
                        .anyMatch(wanted -> wanted.namespaceId().equals(copyId));
    }

    private void compare(CopyId copyId, JsonNode copy, ExpectedCopy expected, AllowedOutcomes allowed) {
        JsonNode comparedFields = expected.comparedFieldsOf(copy);
        if (expected.isHeld() || expected.isCreateOnly() || rolloutWaits.mayWait(copyId)) {
            findings.count(Coverage.HELD);
            String step = CopyMetadata.annotation(copy, CopyMetadata.STEP);
            findings.expect(
                    step.isEmpty()
                            || allowed.revisionSteps.contains(CopyMetadata.step(copy))
                            || step.equals(CopyMetadata.annotation(round.known(copyId), CopyMetadata.STEP))
                            || round.versions(copyId.ref()).stream()
                                    .anyMatch(hubObject ->
                                            step.equals(CopyMetadata.annotation(hubObject.body(), CopyMetadata.STEP))),
                    copyId + " is of a version that neither it, the hub nor a revision had:  " + comparedFields);
        } else {
            findings.count(Coverage.COMPARED);
            findings.expect(
                    comparedFields.equals(expected.comparedFields()),
                    copyId + " is " + comparedFields + ", not " + expected.comparedFields());
        }
        // The policies of a Namespace's contents also decide its removal rule.
        boolean isOpen = copyId.kind() == TestKind.NAMESPACE && expected.removal() == ExpectedRemoval.DELETE;
        String recorded = CopyMetadata.annotation(copy, CopyMetadata.REMOVAL);
        findings.expect(
                isOpen || expected.isUnrenderable() || recorded.equals(expected.removal().text),
                copyId + " records the rule " + recorded + ", not " + expected.removal().text);
    }

    /** Whether a Job may have had its one creation, or its edge has restarted and so cannot show that it has not. */
    private boolean mayHaveBeenCreated(CopyId copyId, ExpectedCopy expected, AllowedOutcomes allowed) {
        return copyId.kind() == TestKind.JOB
                && (round.jobs.mayHaveBeenCreated(copyId, expected.hubObject())
                        || round.stopped.contains(copyId.edge())
                        || round.wasCleared(copyId)
                        || allowed.mayWithdraw);
    }
}
