package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.List;

/**
 * One version of an EdgeCluster.
 *
 * @param weight a power of two that no other edge has, so that no two tie for a replica
 * @param values one of {@link #VALUES}, which is both the name of its Secret and the token in it; or empty
 */
record Edge(
        String name,
        String region,
        int weight,
        String values,
        boolean isCordoned,
        boolean isDraining,
        boolean isSuspended) {
    static final List<String> VALUES = List.of("values-one", "values-two");

    static Edge joined(String name, int index) {
        return new Edge(name, "eu", 1 << index, VALUES.get(0), false, false, false);
    }

    Edge with(String nextRegion, int nextWeight, String nextValues) {
        return new Edge(name, nextRegion, nextWeight, nextValues, isCordoned, isDraining, isSuspended);
    }

    Edge with(boolean cordoned, boolean draining, boolean suspended) {
        return new Edge(name, region, weight, values, cordoned, draining, suspended);
    }

    JsonNode labels() {
        return JsonNodeFactory.instance.objectNode().put("name", name).put("region", region);
    }

    /** A merge patch that makes the EdgeCluster so. */
    String yaml() {
        return "{metadata: {labels: {region: %s}}, spec: {weight: %d, valuesSecretName: %s, %s}}"
                .formatted(
                        region,
                        weight,
                        values.isEmpty() ? "null" : values,
                        "unschedulable: %s, drain: %s, suspend: %s"
                                .formatted(isCordoned, isDraining, isSuspended ? "true" : "null"));
    }
}
