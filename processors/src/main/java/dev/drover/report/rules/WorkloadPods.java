package dev.drover.report.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.core.LabelSelector;
import dev.drover.placement.rules.LabelSelectorText;
import java.util.Set;

/** Tells which pods belong to a workload. */
public final class WorkloadPods {
    private WorkloadPods() {}

    /** The workload's selector, as the parameter {@code labelSelector} takes it. Empty if it has none. */
    public static String selector(JsonNode workload) {
        JsonNode selector = workload.at("/spec/selector");
        boolean isPlainMap = Set.of("ReplicationController", "Service").contains(Json.text(workload, "kind"));
        return LabelSelectorText.write(
                LabelSelector.of(isPlainMap ? Json.object().set("matchLabels", selector) : selector));
    }

    /** Whether the workload owns the pod. A selector can match another workload's pods too. */
    public static boolean owns(JsonNode workload, JsonNode pod) {
        boolean isDeployment = workload.path("kind").asText().equals("Deployment");
        return pod.at("/metadata/ownerReferences")
                .valueStream()
                .anyMatch(owner -> isDeployment
                        ? isReplicaSetOf(workload.at("/metadata/name").asText(), owner)
                        : owner.path("uid").equals(workload.at("/metadata/uid")));
    }

    /** A ReplicaSet has its Deployment's name and a hash. The longest names are cut short to make room for that. */
    private static boolean isReplicaSetOf(String deployment, JsonNode owner) {
        String name = owner.path("name").asText();
        String stem = name.replaceFirst("-[^-]*$", "");
        return owner.path("kind").asText().equals("ReplicaSet")
                && (name.length() < 253 ? deployment.equals(stem) : deployment.startsWith(stem));
    }
}
