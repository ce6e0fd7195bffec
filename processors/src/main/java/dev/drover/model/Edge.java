package dev.drover.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/** What an EdgeCluster says. */
public record Edge(String name, Map<String, String> labels, String secretName, boolean isCordoned, boolean isDraining) {
    public static Edge of(HubObject edgeCluster) {
        JsonNode spec = edgeCluster.content().tree().path("spec");
        return new Edge(
                edgeCluster.key().name(),
                edgeCluster.labels(),
                spec.at("/push/secretName").asText(),
                spec.path("unschedulable").asBoolean(),
                spec.path("drain").asBoolean());
    }

    public ObjectKey secret() {
        return new ObjectKey(Kind.SECRET, Marks.SYSTEM_NAMESPACE, secretName);
    }
}
