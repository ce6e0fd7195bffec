package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;

/** One version of an EdgeCluster. */
record Edge(String name, String region, boolean isCordoned, boolean isDraining, boolean isSuspended) {
    static Edge joined(String name) {
        return new Edge(name, "eu", false, false, false);
    }

    JsonNode labels() {
        return JsonNodeFactory.instance.objectNode().put("name", name).put("region", region);
    }

    /** A merge patch that makes the EdgeCluster so. */
    String yaml() {
        return "{metadata: {labels: {region: %s}}, spec: {unschedulable: %s, drain: %s, suspend: %s}}"
                .formatted(region, isCordoned, isDraining, isSuspended ? "true" : "null");
    }
}
