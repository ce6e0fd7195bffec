package dev.drover.benchmark.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.workload.JsonBytes;
import dev.drover.sandbox.Ports;
import java.nio.charset.StandardCharsets;
import java.util.Base64;

/** The name, port and token with which a client reaches one simulated edge. */
public record SimulatedEndpoint(String name, int port, String token) {
    public static SimulatedEndpoint read(JsonNode json) {
        return new SimulatedEndpoint(
                json.path("name").asText(),
                json.path("port").asInt(),
                json.path("token").asText());
    }

    public ObjectNode toJson() {
        return JsonBytes.object().put("name", name).put("port", port).put("token", token);
    }

    public String kubeconfig(String authority) {
        String encoded = Base64.getEncoder().encodeToString(authority.getBytes(StandardCharsets.US_ASCII));
        return """
                apiVersion: v1
                kind: Config
                current-context: edge
                contexts: [{name: edge, context: {cluster: edge, user: edge}}]
                clusters: [{name: edge, cluster: {server: "https://%s:%d", certificate-authority-data: "%s"}}]
                users: [{name: edge, user: {token: "%s"}}]
                """.formatted(Ports.LOOPBACK, port, encoded, token);
    }
}
