package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.MessageText;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.placement.rules.Overlap;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.EdgeListCodec;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.PolicySummary;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Builds a policy's status from its summary: counts, rollout, problems and conditions. A dialect may add to it. */
public final class PolicyStatus {
    /** The reason of a TeamPropagation's conditions while no grant gives its namespace an edge. */
    public static final String NO_GRANT = "NoGrant";

    /** The reasons for not being ready that may pass with no change to the policy, its objects or an edge's setup. */
    private static final Set<String> TRANSIENT_REASONS = Set.of(
            "Pending",
            NO_GRANT,
            "NoEdges",
            "NoObjects",
            ProblemReason.NOT_READY.text(),
            ProblemReason.UNREACHABLE.text(),
            ProblemReason.HELD.text());

    private PolicyStatus() {}

    public static ObjectNode of(HubObject policy, PolicySummary summary, Instant now) {
        String choice = PlacementDecision.STATUS_FIELD;
        ObjectNode status = policy.status().tree().retain(choice, EdgeListCodec.restOf(choice), Overlap.FIELD);
        status.put("observedGeneration", policy.generation());
        status.putObject("copies")
                .put("desired", summary.desired())
                .put("applied", summary.applied())
                .put("ready", summary.ready());
        Optional<RolloutStatus> rollout = policy.at("/spec/rollout").isObject()
                ? Optional.of(new RolloutStatus(policy, summary))
                : Optional.empty();
        rollout.ifPresent(each -> each.putInto(status));
        TopProblems.putInto(status, summary.problems());
        ObjectNode applied = applied(summary, rollout);
        ObjectNode byCopies = ready(applied, summary.ready(), summary.desired(), leftOut(summary));
        ObjectNode ready = rollout.flatMap(each -> each.notReady(byCopies)).orElse(byCopies);
        Stream<ObjectNode> always = Stream.concat(Stream.of(applied, ready), forKstatus(ready).stream());
        Conditions.putInto(
                status, Stream.concat(always, rollout.stream().flatMap(RolloutStatus::conditions)), policy, now);
        return status;
    }

    private static String leftOut(PolicySummary summary) {
        Set<String> edges = summary.tolerated();
        return edges.isEmpty() ? "" : ", leaving out the unreachable " + MessageText.firstFew(edges);
    }

    private static ObjectNode applied(PolicySummary summary, Optional<RolloutStatus> rollout) {
        ProblemEntry blocker = summary.blocker();
        String counts = summary.applied() + " of " + summary.desired() + " copies are applied" + leftOut(summary);
        if (summary.decision() instanceof PlacementDecision.Failed failed) {
            return notApplied("Invalid", failed.reason());
        }
        if (summary.decision() instanceof PlacementDecision.Waiting) {
            return notApplied("Pending", "its edges have not been chosen yet");
        }
        Optional<ObjectNode> ungranted = withoutGrant("Applied", summary);
        if (ungranted.isPresent()) {
            return ungranted.get();
        }
        if (summary.decision().edges().isEmpty()) {
            String noObjects = summary.objects() == 0 ? ", and no object matches the rules" : "";
            return notApplied("NoEdges", "no edge that matches the selector can take work" + noObjects);
        }
        if (blocker != null) {
            String cause = rollout.flatMap(each -> each.explainHold(blocker)).orElseGet(blocker::toString);
            return notApplied(blocker.problem().reason().text(), counts + "; " + cause);
        }
        if (summary.objects() == 0) {
            return notApplied("NoObjects", "no object matches the rules");
        }
        boolean isApplied = summary.applied() >= summary.desired();
        return Conditions.of("Applied", isApplied, isApplied ? "Applied" : "Pending", counts);
    }

    /** A False condition with the reason NoGrant, or empty unless the policy is a TeamPropagation with no grant. */
    static Optional<ObjectNode> withoutGrant(String type, PolicySummary summary) {
        String message = "no EdgeGrant gives this namespace an edge; an admin of the fleet can add one";
        return summary.decision().details() instanceof PlacementDecision.NoGrant
                ? Optional.of(Conditions.of(type, false, NO_GRANT, message))
                : Optional.empty();
    }

    private static ObjectNode notApplied(String reason, String message) {
        return Conditions.of("Applied", false, reason, message);
    }

    /** Derives the condition Ready from Applied and the counts, for a dialect whose status has no such Ready. */
    public static Optional<ObjectNode> readiness(JsonNode status) {
        JsonNode copies = status.path("copies");
        if (!(Conditions.find(status, "Applied") instanceof ObjectNode applied)) {
            return Optional.empty();
        }
        ObjectNode ready = ready(
                applied, copies.path("ready").asLong(), copies.path("desired").asLong(), "");
        return Optional.of(applied.deepCopy().setAll(ready));
    }

    /** kstatus's Reconciling or Stalled, with the reason and message of Ready. A ready policy has neither. */
    public static Optional<ObjectNode> forKstatus(JsonNode ready) {
        String reason = Conditions.reason(ready);
        String type = TRANSIENT_REASONS.contains(reason) ? Conditions.RECONCILING : Conditions.STALLED;
        ObjectNode condition = Conditions.of(type, true, reason, Conditions.message(ready));
        return Conditions.isTrue(ready) ? Optional.empty() : Optional.of(condition);
    }

    private static ObjectNode ready(ObjectNode applied, long ready, long desired, String remark) {
        if (!Conditions.isTrue(applied)) {
            return applied.deepCopy().put("type", "Ready");
        }
        boolean isReady = ready == desired;
        String counts = ready + " of " + desired + " copies are ready" + remark;
        return Conditions.of("Ready", isReady, isReady ? "Ready" : "NotReady", counts);
    }
}
