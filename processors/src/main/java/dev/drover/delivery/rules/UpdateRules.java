package dev.drover.delivery.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DesiredState.Put;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.delivery.fields.DriftResult;
import dev.drover.delivery.fields.DriftResultCache;
import dev.drover.delivery.fields.UnknownFields;
import dev.drover.delivery.rules.Action.InSync;
import dev.drover.delivery.rules.Action.NoOp;
import dev.drover.delivery.rules.PlannerInput.Flag;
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

    static Action decide(ObjectKey key, Put put, ObservedCopy copy, PlannerInput input, DriftResultCache driftResults) {
        ObservedCopy.SpecDigest spec = copy.spec();
        if (spec.isDeleting()) {
            return new NoOp(new Problem(
                    key.is(Kind.NAMESPACE) ? ProblemReason.FORBIDDEN : ProblemReason.HELD,
                    RemovalRules.describeDeletion(copy) + "; it is created again once it has gone"));
        }
        Optional<Action> annotationPatch = patchAnnotations(put, copy);
        if (put.options().isCreateOnly()) {
            return annotationPatch.orElseGet(() -> new InSync(null));
        }
        if (spec.traits().isHeadless() && asksForClusterIp(put)) {
            // An API server would accept the update, and keep the Service headless.
            return put.origin().recreates()
                    ? recreate(put, copy, input)
                    : annotationPatch.orElseGet(() -> new NoOp(STILL_HEADLESS));
        }
        DriftResult drift = driftResults.of(put, spec.ownedFields());
        UnknownFields omitted = input.feedback().omittedFrom(put);
        boolean omitsTheSame = spec.traits().omitted().equals(omitted.annotationValue());
        if (spec.hash().equals(put.hash()) && omitsTheSame && !drift.hasDrifted()) {
            return annotationPatch.orElseGet(() -> inSync(drift, omitted));
        }
        if (input.has(Flag.JUST_WRITTEN) && omitsTheSame) {
            return inSync(drift, omitted);
        }
        // An update would record the deletion policy too, but the edge refuses the update.
        if (annotationPatch.isPresent() && input.has(Flag.REFUSED)) {
            return annotationPatch.get();
        }
        boolean isImmutable = input.previous() instanceof RequestOutcome.Immutable
                || input.previous() instanceof RequestOutcome.DryRunPassed;
        return put.origin().recreates() && isImmutable
                ? recreate(put, copy, input)
                : FieldConflictResolver.repair(put, spec, drift, input);
    }

    private static Action recreate(Put put, ObservedCopy copy, PlannerInput input) {
        return input.previous() instanceof RequestOutcome.DryRunPassed
                ? new Action.Delete(copy.spec().uid(), copy.resourceVersion())
                : new Action.DryRunCreate(put);
    }

    private static boolean asksForClusterIp(Put put) {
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
    static Optional<Action> patchAnnotations(Put put, ObservedCopy copy) {
        boolean namesPolicies = put.origin().policies().stream().allMatch(copy.provenance()::namesPolicy);
        return hasOldDeletionPolicy(put, copy) || !namesPolicies
                ? Optional.of(new Action.PatchAnnotations(
                        put, copy.spec().uid(), copy.provenance().count()))
                : Optional.empty();
    }

    /** A Namespace that only its contents need has no deletion policy of its own, and keeps the one that it records. */
    static boolean hasOldDeletionPolicy(Put put, ObservedCopy copy) {
        return copy.spec().deletionPolicy() != put.options().deletionPolicy()
                && !put.origin().policies().isEmpty();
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
        return new InSync(losses.isEmpty() ? null : new Problem(ProblemReason.DROPPED, String.join("; ", losses)));
    }
}
