package dev.drover.itest;

import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.report.rules.Conditions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.AfterEach;

/** A test that changes how Drover reaches the first edge. Its Secret is put back afterwards. */
abstract class EdgeScenario extends Scenario {
    final Ref secret = new Ref("v1", "Secret", "drover-system", "edge-1");

    @AfterEach
    final void restoreSecret() throws IOException {
        if (!fleet.isPull(edge1)) {
            useKubeconfig(edge1.kubeconfig());
        }
    }

    /** The edge itself goes on running. */
    void loseFirstEdge() {
        if (fleet.isPull(edge1)) {
            fleet.agent(edge1).kill();
        } else {
            hub.delete(secret);
        }
    }

    void regainFirstEdge() throws IOException {
        restoreSecret();
        fleet.startAgents();
    }

    void useKubeconfig(Path file) throws IOException {
        if (!hub.has(secret)) {
            hub.apply(secret, Bodies.EMPTY);
        }
        ObjectNode patch = Json.object();
        patch.putObject("data")
                .put("kubeconfig", Base64.getEncoder().encodeToString(Files.readAllBytes(file)))
                .putNull("exec");
        hub.patch(secret, patch);
    }

    JsonNode readiness() {
        return Conditions.find(hub.get(Ref.ofEdge(edge1.name())).path("status"), "Ready");
    }

    void awaitNotReady(String reason, String cause) {
        eventually(() -> assertThat(readiness().toString()).contains("\"False\"", reason, cause));
    }

    void awaitColour(Site edge, String colour) {
        awaitField(edge, settings, "/data/colour", colour);
    }

    void paint(String colour) {
        hub.apply(settings, "data: {colour: " + colour + "}");
    }
}
