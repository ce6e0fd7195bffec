package dev.drover.delivery.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.delivery.fields.DriftResult;
import dev.drover.delivery.fields.DriftResultCache;
import dev.drover.delivery.fields.UnknownFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Decides whether a wanted copy that exists on its edge is in sync, or needs an update or to be recreated. */
final class UpdateRules {
    private static final Problem STILL_HEADLESS = new Problem(
            ProblemReason.REJECTED,
            "the Service on the edge is headless, and spec.clusterIP is immutable; delete it there,"
                    + " or annotate the hub's with " + Ownership.RECREATE + "=true");

    private UpdateRules() {}

    static Action decide(
            ObjectKey key, DesiredState.Put put, ObservedCopy copy, PlannerInput input, DriftResultCache driftResults) {
        ObservedCopy.SpecDigest shape = copy.spec();
        if (shape.isDeleting()) {
            return new Action.NoOp(new Problem(
                    key.is(Kind.NAMESPACE) ? ProblemReason.FORBIDDEN : ProblemReason.HELD,
                    RemovalRules.describeDeletion(copy) + "; it is created again once it has gone"));
        }
        Optional<Action> mark = patchAnnotations(put, copy);
        if (put.options().isCreateOnly()) {
            return mark.orElseGet(() -> new Action.InSync(null));
        }
        if (shape.traits().isHeadless() && asksForClusterIp(put)) {
            // An API server would accept the update, and keep the Service headless.
            return put.origin().recreates()
                    ? recreate(put, copy, input)
                    : mark.orElseGet(() -> new Action.NoOp(STILL_HEADLESS));
        }
        DriftResult drift = driftResults.of(put, shape.ownedFields());
        UnknownFields omitted = input.feedback().omittedFrom(put);
        boolean omitsTheSame = shape.traits().omitted().equals(omitted.annotationValue());
        if (shape.hash().equals(put.hash()) && omitsTheSame && !drift.hasDrifted()) {
            return mark.orElseGet(() -> inSync(drift, omitted));
        }
        if (input.has(PlannerInput.Flag.JUST_WRITTEN) && omitsTheSame) {
            return inSync(drift, omitted);
        }
        // An update would record the deletion policy too, but the edge refuses the update.
        if (mark.isPresent() && input.has(PlannerInput.Flag.REFUSED)) {
            return mark.get();
        }
        boolean isImmutable = input.previous() instanceof RequestOutcome.Immutable
                || input.previous() instanceof RequestOutcome.DryRunPassed;
        return put.origin().recreates() && isImmutable
                ? recreate(put, copy, input)
                : FieldConflictResolver.repair(put, shape, drift, input);
    }

    private static Action recreate(DesiredState.Put put, ObservedCopy copy, PlannerInput input) {
        return input.previous() instanceof RequestOutcome.DryRunPassed
                ? new Action.Delete(copy.spec().uid(), copy.resourceVersion())
                : new Action.DryRunCreate(put);
    }

    private static boolean asksForClusterIp(DesiredState.Put put) {
        JsonNode spec = put.body().tree().path("spec");
        return !spec.has("clusterIP")
                && !spec.has("clusterIPs")
                && !spec.path("type").asText().equals("ExternalName")
                && !put.options().edgeOwned().contains("/spec/clusterIP");
    }

    /**
     * Updates the deletion policy and the policy names that a copy records. After a restart, only those names show that
     * a policy which no longer selects the copy still suspends it, or asks for it to be orphaned.
     */
    static Optional<Action> patchAnnotations(DesiredState.Put put, ObservedCopy copy) {
        return hasOldDeletionPolicy(put, copy) || lacksName(put, copy)
                ? Optional.of(new Action.PatchAnnotations(
                        put, copy.spec().uid(), copy.provenance().count()))
                : Optional.empty();
    }

    /** A Namespace that only its contents need has no deletion policy of its own, and keeps the one that it records. */
    static boolean hasOldDeletionPolicy(DesiredState.Put put, ObservedCopy copy) {
        return copy.spec().deletionPolicy() != put.options().deletionPolicy()
                && !put.origin().policies().isEmpty();
    }

    private static boolean lacksName(DesiredState.Put put, ObservedCopy copy) {
        return !put.origin().policies().stream().allMatch(copy.provenance()::namesPolicy);
    }

    private static Action inSync(DriftResult drift, UnknownFields omitted) {
        List<String> losses = new ArrayList<>(0);
        if (!omitted.pointers().isEmpty()) {
            losses.add("the edge does not know " + MessageText.firstFew(omitted.names())
                    + ", so the copy was sent without");
        }
        if (!drift.dropped().isEmpty()) {
            losses.add("the edge accepted but does not store " + MessageText.firstFew(drift.dropped())
                    + "; a feature gate may be off there");
        }
        return new Action.InSync(
                losses.isEmpty() ? null : new Problem(ProblemReason.DROPPED, String.join("; ", losses)));
    }
}
