package dev.drover.itest.convergence.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.List;

/**
 * Models one version of an EdgeCluster.
 *
 * @param weight a power of two that no other edge has, so that no two tie for a replica
 * @param values one of {@link #VALUES}, which is both the name of its Secret and the token in it; or empty
 * @param isInWindow whether the {@link TestWindow} is open in the edge's time zone
 */
public record ModelEdge(
        String name,
        String region,
        int weight,
        String values,
        boolean isCordoned,
        boolean isDraining,
        boolean isSuspended,
        boolean isInWindow) {
    public static final List<String> VALUES = List.of("values-one", "values-two");

    static ModelEdge joined(String name, int index) {
        return new ModelEdge(name, "eu", 1 << index, VALUES.get(0), false, false, false, true);
    }

    public ModelEdge with(String nextRegion, int nextWeight, String nextValues) {
        return new ModelEdge(name, nextRegion, nextWeight, nextValues, isCordoned, isDraining, isSuspended, isInWindow);
    }

    public ModelEdge with(boolean cordoned, boolean draining, boolean suspended) {
        return new ModelEdge(name, region, weight, values, cordoned, draining, suspended, isInWindow);
    }

    public ModelEdge withWindow(boolean isOpen) {
        return new ModelEdge(name, region, weight, values, isCordoned, isDraining, isSuspended, isOpen);
    }

    JsonNode labels() {
        return JsonNodeFactory.instance.objectNode().put("name", name).put("region", region);
    }

    /** Builds a merge patch that gives the real EdgeCluster this state. */
    public String yaml() {
        return "{metadata: {labels: {region: %s}}, spec: {weight: %d, valuesSecretName: %s, timeZone: %s, %s}}"
                .formatted(
                        region,
                        weight,
                        values.isEmpty() ? "null" : values,
                        isInWindow ? "null" : TestWindow.CLOSED_ZONE,
                        "unschedulable: %s, drain: %s, suspend: %s"
                                .formatted(isCordoned, isDraining, isSuspended ? "true" : "null"));
    }
}
