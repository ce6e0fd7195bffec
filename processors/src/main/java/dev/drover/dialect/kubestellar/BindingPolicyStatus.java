package dev.drover.dialect.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.MessageText;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.DialectContext;
import dev.drover.spi.HubView;
import dev.drover.spi.PolicySummary;
import dev.drover.spi.SelectionCandidate;
import dev.drover.spi.StatusReturnMode;
import dev.drover.status.rules.PolicyStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Builds a BindingPolicy's or Placement's status: a Propagation's, with KubeStellar's errors and conditions added. */
final class BindingPolicyStatus {
    static final int MAX_ERRORS_PER_CAUSE = 20;

    private static final int MAX_OBJECTS = 4;

    private BindingPolicyStatus() {}

    static ObjectNode of(
            HubObject object, PolicySummary summary, DialectContext context, StatusCollectorCache cache, Instant now) {
        BindingPolicy policy = BindingPolicy.find(context.hub(), object.key()).orElse(null);
        if (policy == null) { // The policy has just been deleted.
            return PolicyStatus.of(object, summary, now);
        }
        PolicySummary effective = policy.specError().map(summary::withSpecError).orElse(summary);
        ObjectNode status = PolicyStatus.of(object, effective, now);
        ObjectNode previous = object.status().tree();
        ObjectNode synced = Conditions.find(status, "Applied").deepCopy();
        Stream.of(synced.put("type", "Synced"), collectorsAvailable(policy, context.hub(), cache))
                .map(condition -> Conditions.withTransitionTime(condition, previous, now)
                        .put("observedGeneration", object.generation()))
                .forEach(status.withArrayProperty("conditions")::add);
        Stream.of(
                        policy.errors().stream(),
                        ignoredFields(object),
                        unjoinedError(policy, context.hub()).stream(),
                        singletonError(policy, context).stream(),
                        BindingBuilder.truncationWarning(policy, context).stream(),
                        context.rejections(policy.key()).stream(),
                        summary.problems().stream()
                                .map(each -> each.problem().reason().text() + ": " + each))
                .flatMap(errors -> errors.limit(MAX_ERRORS_PER_CAUSE))
                .forEach(error -> status.withArrayProperty("errors").add(error));
        return status;
    }

    private static ObjectNode collectorsAvailable(BindingPolicy policy, HubView hub, StatusCollectorCache collectors) {
        String type = "StatusCollectorsAvailable";
        List<String> missing = policy.allModulations().collectors().stream()
                .filter(name -> collectors.usable(name, hub).isEmpty())
                .toList();
        String complaint = "these StatusCollectors are missing, or have errors: " + String.join(", ", missing);
        return missing.isEmpty()
                ? Conditions.of(type, true, "ReconcileSuccess", "no StatusCollector that it names is missing")
                : Conditions.of(type, false, "ReconcileError", complaint);
    }

    /** The fields of a Placement that KubeStellar accepted, and never acted on. */
    private static Stream<String> ignoredFields(HubObject policy) {
        JsonNode spec = policy.at("/spec");
        return Stream.of("numberOfClusters", "upsync")
                .filter(field -> !Json.isEmpty(spec.path(field)))
                .map(field -> "spec." + field + " is ignored, as it was by KubeStellar");
    }

    private static Optional<String> unjoinedError(BindingPolicy policy, HubView hub) {
        List<String> names = ClusterProperties.unjoined(policy, hub);
        String error = "a ManagedCluster is no destination without an EdgeCluster of its name; use `drover join` for ";
        return names.isEmpty() ? Optional.empty() : Optional.of(error + MessageText.firstFew(names));
    }

    private static Optional<String> singletonError(BindingPolicy policy, DialectContext context) {
        if (!policy.allModulations().wantsSingleton()) {
            return Optional.empty();
        }
        List<String> objects = context.objectsOf(policy.key()).stream()
                .sorted()
                .flatMap(key -> context.hub().get(key).flatMap(context.hub()::candidate).stream())
                .filter(candidate -> policy.statusReturnMode(candidate) == StatusReturnMode.SINGLE_EDGE)
                .map(SelectionCandidate::object)
                .flatMap(object -> StatusLabels.Request.of(object, context)
                        .filter(each -> each.lacksSingleton() && each.policies().contains(policy.key()))
                        .map(request -> object.key() + " has " + request.edges())
                        .stream())
                .limit(MAX_OBJECTS + 1L)
                .toList();
        String error = "singleton status needs exactly one edge, but "
                + String.join(", ", objects.subList(0, Math.min(objects.size(), MAX_OBJECTS)))
                + (objects.size() > MAX_OBJECTS ? ", and so on" : "");
        return objects.isEmpty() ? Optional.empty() : Optional.of(error);
    }
}
