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

/** The status of a BindingPolicy or a Placement: a Propagation's, and KubeStellar's own errors and conditions. */
final class BindingPolicyStatus {
    /** Of each sort of error. */
    static final int MOST_OF_A_SORT = 20;

    private static final int MOST_OBJECTS = 4;

    private BindingPolicyStatus() {}

    static ObjectNode of(
            HubObject object,
            PolicySummary summary,
            DialectContext fleet,
            StatusCollectorCache collectors,
            Instant now) {
        BindingPolicy policy = BindingPolicy.find(fleet.hub(), object.key()).orElse(null);
        if (policy == null) { // It has just been deleted.
            return PolicyStatus.of(object, summary, now);
        }
        ObjectNode status =
                PolicyStatus.of(object, policy.mistake().map(summary::failing).orElse(summary), now);
        ObjectNode previous = object.status().tree();
        ObjectNode synced = Conditions.find(status, "Applied").deepCopy();
        Stream.of(synced.put("type", "Synced"), availability(policy, fleet.hub(), collectors))
                .map(condition ->
                        Conditions.dated(condition, previous, now).put("observedGeneration", object.generation()))
                .forEach(status.withArrayProperty("conditions")::add);
        Stream.of(
                        policy.faults().stream(),
                        ignored(object),
                        unjoined(policy, fleet.hub()).stream(),
                        singletons(policy, fleet).stream(),
                        Binding.shortfall(policy, fleet).stream(),
                        fleet.refusals(policy.key()).stream(),
                        summary.problems().stream()
                                .map(each -> each.problem().reason().word() + ": " + each))
                .flatMap(errors -> errors.limit(MOST_OF_A_SORT))
                .forEach(error -> status.withArrayProperty("errors").add(error));
        return status;
    }

    private static ObjectNode availability(BindingPolicy policy, HubView hub, StatusCollectorCache collectors) {
        String type = "StatusCollectorsAvailable";
        List<String> missing = policy.utmost().collectors().stream()
                .filter(name -> collectors.usable(name, hub).isEmpty())
                .toList();
        String complaint = "these StatusCollectors are missing, or have errors: " + String.join(", ", missing);
        return missing.isEmpty()
                ? Conditions.of(type, true, "ReconcileSuccess", "no StatusCollector that it names is missing")
                : Conditions.of(type, false, "ReconcileError", complaint);
    }

    /** The fields of a Placement that KubeStellar accepted, and never acted on. */
    private static Stream<String> ignored(HubObject policy) {
        JsonNode spec = policy.at("/spec");
        return Stream.of("numberOfClusters", "upsync")
                .filter(field -> !Json.isHollow(spec.path(field)))
                .map(field -> "spec." + field + " is ignored, as it was by KubeStellar");
    }

    private static Optional<String> unjoined(BindingPolicy policy, HubView hub) {
        List<String> names = ClusterProperties.unjoined(policy, hub);
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of("a ManagedCluster is no destination without an EdgeCluster of its name;"
                        + " use `drover join` for " + MessageText.few(names));
    }

    private static Optional<String> singletons(BindingPolicy policy, DialectContext fleet) {
        if (!policy.utmost().wantsSingleton()) {
            return Optional.empty();
        }
        List<String> objects = fleet.objectsOf(policy.key()).stream()
                .sorted()
                .flatMap(key -> fleet.hub().get(key).flatMap(fleet.hub()::subject).stream())
                .filter(candidate -> policy.statusWish(candidate) == StatusReturnMode.OF_ONE_EDGE)
                .map(SelectionCandidate::object)
                .flatMap(object -> StatusLabels.Request.of(object, fleet)
                        .filter(request ->
                                request.lacksSingleton() && request.policies().contains(policy.key()))
                        .map(request -> object.key() + " has " + request.edges())
                        .stream())
                .limit(MOST_OBJECTS + 1L)
                .toList();
        if (objects.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of("singleton status needs exactly one edge, but "
                + String.join(", ", objects.subList(0, Math.min(objects.size(), MOST_OBJECTS)))
                + (objects.size() > MOST_OBJECTS ? ", and so on" : ""));
    }
}
