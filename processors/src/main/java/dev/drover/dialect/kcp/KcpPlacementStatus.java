package dev.drover.dialect.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.DialectContext;
import dev.drover.spi.HubView;
import dev.drover.spi.HubWrite;
import dev.drover.spi.MetadataPatch;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.PolicySummary;
import dev.drover.status.rules.PolicyStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Builds the status and the annotation of a kcp Placement. kcp's phase, conditions and annotation follow the saved
 * decision, and the counts and problems are those of a Propagation.
 */
record KcpPlacementStatus(HubObject object, DialectContext context, SyncTargetIndex index) {
    private static final String READY = "Ready";
    private static final String SCHEDULED = "Scheduled";
    private static final int MAX_PROBLEMS = 5;

    /** Replaces kcp's Ready, which says only that there is a Location, with the Ready of a Propagation. */
    static JsonNode translate(JsonNode status) {
        if (!(status.deepCopy() instanceof ObjectNode translated)) {
            return status;
        }
        ArrayNode conditions = translated.withArrayProperty("conditions");
        conditions.removeIf(condition -> condition.path("type").asText().equals(READY));
        PolicyStatus.readiness(status).ifPresent(conditions::add);
        return translated;
    }

    /** The next write to the annotation. An exported one stays until the first decision, which reads it. */
    HubWrite nextWrite() {
        JsonNode edges = object.status().tree().path("clusters");
        MetadataPatch patch = new MetadataPatch(object);
        if (edges.isArray() && edges.isEmpty()) {
            patch.annotations().remove(KcpLabels.CHOSEN_TARGET);
        }
        index.target(edges.path(0).asText(), context.hub())
                .ifPresent(target -> patch.annotations().put(KcpLabels.CHOSEN_TARGET, target.key()));
        return patch.toWrite(List.of(object.key()));
    }

    ObjectNode status(PolicySummary summary, Instant now) {
        ObjectNode previous = object.status().tree();
        Optional<String> specError =
                Optional.ofNullable(context.hub().policies().get(object.key())).flatMap(Policy::specError);
        PolicySummary effective = specError.map(summary::withSpecError).orElse(summary);
        ObjectNode status = PolicyStatus.of(object, effective, now);
        status.setAll(previous.deepCopy().retain("selectedLocation"));
        String location = SelectedTarget.locationIn(previous);
        Stream<ObjectKey> selected = context.objectsOf(object.key()).stream();
        List<ObjectKey> namespaces =
                selected.filter(key -> key.is(Kind.NAMESPACE)).sorted().toList();
        status.put("phase", location.isEmpty() ? "Pending" : namespaces.isEmpty() ? "Unbound" : "Bound");
        ObjectNode applied = (ObjectNode) Conditions.find(status, "Applied");
        ObjectNode ready = location.isEmpty()
                ? unmet(READY, "LocationNoMatch", "no Location matches", summary, applied)
                : Conditions.of(READY, true, "LocationSelected", "it has the Location " + location);
        ObjectNode scheduled = scheduled(previous, summary, applied, now);
        rewordApplied(applied, effective, scheduled, namespaces);
        Optional<ObjectNode> forKstatus = PolicyStatus.readiness(status).flatMap(PolicyStatus::forKstatus);
        Stream.of(Stream.of(ready, scheduled, applied), markedCondition().stream(), forKstatus.stream())
                .flatMap(conditions -> conditions)
                .map(condition -> Conditions.withTransitionTime(condition, previous, now)
                        .put("observedGeneration", object.generation()))
                .forEach(status.putArray("conditions")::add);
        return status;
    }

    private ObjectNode scheduled(JsonNode saved, PolicySummary summary, JsonNode applied, Instant now) {
        String location = SelectedTarget.locationIn(saved);
        if (location.isEmpty()) {
            return unmet(SCHEDULED, "ScheduleLocationNotFound", "no Location matches", summary, applied);
        }
        if (!saved.path("clusters").isEmpty()) {
            String target = saved.at("/clusters/0").asText();
            return Conditions.of(SCHEDULED, true, SCHEDULED, "it has the SyncTarget " + target);
        }
        HubView hub = context.hub();
        Function<SyncTarget, String> whyIneligible = target -> target.whyUnschedulable(hub, now::isAfter)
                .map(skip -> skip.field() + ": " + skip.message())
                .orElse("not Ready");
        List<String> causes = index.location(location, hub).stream()
                .flatMap(found -> index.targets(hub).filter(found::contains))
                .map(target -> target.name() + " (" + whyIneligible.apply(target) + ")")
                .toList();
        String lack = causes.isEmpty()
                ? " has no SyncTarget"
                : " has no eligible SyncTarget: " + MessageText.firstFew(causes);
        return unmet(SCHEDULED, "NoValidTarget", "the Location " + location + lack, summary, applied);
    }

    /** A false condition. For a Placement that has not decided, it gives the cause of that instead. */
    private static ObjectNode unmet(
            String type, String reason, String message, PolicySummary summary, JsonNode applied) {
        if (summary.decision() instanceof PlacementDecision.Chosen) {
            return Conditions.of(type, false, reason, message);
        }
        return Conditions.of(type, false, Conditions.reason(applied), Conditions.message(applied));
    }

    /** Rewords Applied, whose message for a Propagation speaks of rules and selectors and quotes one problem. */
    private static void rewordApplied(
            ObjectNode applied, PolicySummary summary, JsonNode scheduled, List<ObjectKey> namespaces) {
        String reason = Conditions.reason(applied);
        ProblemEntry first = summary.blocker();
        if (reason.equals("NoEdges")) {
            applied.set("message", scheduled.path("message"));
        } else if (reason.equals("NoObjects")) {
            applied.put("message", "no Namespace matches");
        } else if (first != null && summary.decision() instanceof PlacementDecision.Chosen) {
            Stream<ProblemEntry> others =
                    summary.problems().stream().filter(each -> each.problem().reason() != ProblemReason.NOT_READY);
            String problems = Stream.concat(Stream.of(first), others)
                    .distinct()
                    .limit(MAX_PROBLEMS)
                    .map(each -> each + hubNamespaceHint(each, summary.decision(), namespaces))
                    .collect(Collectors.joining("; "));
            applied.put("message", summary.applied() + " of " + summary.desired() + " copies are applied; " + problems);
        }
    }

    /** Names the hub's Namespace, since a problem names the copy, whose isolated Namespace nobody would recognise. */
    private static String hubNamespaceHint(ProblemEntry entry, PlacementDecision decision, List<ObjectKey> namespaces) {
        for (ObjectKey namespace : namespaces) {
            ObjectKey onEdge = decision.details().identityOf(namespace);
            if (!onEdge.equals(namespace) && entry.object().contains(" " + onEdge.name())) {
                return " (" + onEdge.name() + " is the hub's " + namespace + ")";
            }
        }
        return "";
    }

    /** The condition Marked, which exists only while the hub rejects a label or an annotation. */
    private Optional<ObjectNode> markedCondition() {
        List<String> rejections = context.rejections(object.key());
        ObjectNode rejected =
                Conditions.of("Marked", false, ProblemReason.REJECTED.text(), MessageText.firstFew(rejections));
        return rejections.isEmpty() ? Optional.empty() : Optional.of(rejected);
    }
}
