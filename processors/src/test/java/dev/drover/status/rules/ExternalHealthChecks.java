package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.report.rules.Conditions;
import java.util.stream.Stream;

/** When two tools find an object healthy: kstatus, which Helm 4 and Flux wait with, and Argo CD. */
final class ExternalHealthChecks {
    private final String kind;
    private final long generation;
    private final JsonNode spec;
    private final JsonNode status;

    ExternalHealthChecks(JsonNode object) {
        kind = object.path("kind").asText();
        generation = object.at("/metadata/generation").asLong();
        spec = object.path("spec");
        status = object.path("status");
    }

    boolean kstatus() {
        boolean isStored =
                count("observedGeneration") > 0 || (kind.equals("Widget") && status.has("observedGeneration"));
        if ((isStored && count("observedGeneration") != generation) || is("Reconciling", "True")) {
            return false;
        }
        return switch (kind) {
            case "Deployment" ->
                areAllWanted("replicas", "updatedReplicas", "readyReplicas", "availableReplicas")
                        && is("Available", "True")
                        && reason("Progressing").equals("NewReplicaSetAvailable");
            case "StatefulSet" -> isOnDelete() || areAllWanted("replicas", "readyReplicas", "updatedReplicas");
            case "ReplicaSet" -> areAllWanted("replicas", "fullyLabeledReplicas", "readyReplicas", "availableReplicas");
            case "DaemonSet" ->
                isStored && areAllDesired("currentNumberScheduled", "updatedNumberScheduled", "numberAvailable");
            case "Job" -> !is("Failed", "True") && status.has("startTime");
            case "Pod" -> phase().matches("Succeeded|Failed") || (phase().equals("Running") && is("Ready", "True"));
            case "PersistentVolumeClaim" -> phase().equals("Bound");
            case "PodDisruptionBudget" -> true;
            default -> !is("Ready", "False") && !is("Ready", "Unknown");
        };
    }

    boolean argo() {
        boolean isObserved = count("observedGeneration") >= generation;
        return switch (kind) {
            case "Deployment" -> isObserved && areAllWanted("replicas", "updatedReplicas", "availableReplicas");
            case "StatefulSet" ->
                isObserved && areAllWanted("readyReplicas") && (isOnDelete() || areAllWanted("updatedReplicas"));
            case "ReplicaSet" -> isObserved && areAllWanted("availableReplicas");
            case "DaemonSet" -> isObserved && areAllDesired("updatedNumberScheduled", "numberAvailable");
            case "Job" -> !has("Failed") && (has("Complete") || is("Suspended", "False"));
            case "Pod" -> phase().equals("Succeeded") || (phase().equals("Running") && is("Ready", "True"));
            case "PersistentVolumeClaim" -> phase().equals("Bound");
            case "Service", "Ingress" -> !status.at("/loadBalancer/ingress").isEmpty();
            case "HorizontalPodAutoscaler" -> is("AbleToScale", "True") || is("ScalingLimited", "True");
            case "PodDisruptionBudget" -> !status.path("conditions").isEmpty() && !is("DisruptionAllowed", "False");
            default -> is("Ready", "True"); // As the scripts for custom kinds mostly have it.
        };
    }

    private boolean areAllWanted(String... counters) {
        return Stream.of(counters)
                .allMatch(counter -> count(counter) == spec.path("replicas").asLong());
    }

    private boolean areAllDesired(String... counters) {
        return Stream.of(counters).allMatch(counter -> count(counter) >= count("desiredNumberScheduled"));
    }

    private boolean isOnDelete() {
        return spec.at("/updateStrategy/type").asText().equals("OnDelete");
    }

    private long count(String counter) {
        return status.path(counter).asLong();
    }

    private String phase() {
        return status.path("phase").asText();
    }

    private boolean has(String type) {
        return Conditions.find(status, type).isObject();
    }

    private boolean is(String type, String value) {
        return Conditions.find(status, type).path("status").asText().equals(value);
    }

    private String reason(String type) {
        return Conditions.find(status, type).path("reason").asText();
    }
}
