package dev.drover.itest.scale;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.sandbox.Ports;
import java.nio.charset.StandardCharsets;
import java.util.Base64;

/** How to reach one simulated edge. */
record Endpoint(String name, int port, String token) {
    static Endpoint read(JsonNode json) {
        return new Endpoint(
                json.path("name").asText(),
                json.path("port").asInt(),
                json.path("token").asText());
    }

    ObjectNode toJson() {
        return Trees.object().put("name", name).put("port", port).put("token", token);
    }

    String kubeconfig(String authority) {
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
