package dev.drover.core;

import com.fasterxml.jackson.databind.JsonNode;

/** How copies reach an edge, as the spec of its EdgeCluster says. Each type has one {@code EdgeTransport}. */
@HeaderCases("DroverTransport")
public enum TransportType {
    /** Drover connects to the edge's API server. */
    PUSH,
    /** An agent on the edge reads a mailbox on the hub. */
    PULL,
    /** An agent on the edge dials Drover's gateway. */
    GATEWAY;

    public static TransportType of(JsonNode edgeCluster) {
        JsonNode spec = edgeCluster.path("spec");
        if (!spec.has("pull")) {
            return PUSH;
        }
        return spec.at("/pull/gateway").asBoolean() ? GATEWAY : PULL;
    }

    /** Whether an agent writes to the edge, so that Drover itself never connects to the edge's API server. */
    public boolean hasAgent() {
        return this != PUSH;
    }
}
