package dev.drover.itest.support;

import static dev.drover.itest.support.AsyncAssertions.eventually;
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

/** Is the base of tests that change how Drover reaches the first edge. It restores the edge's Secret afterwards. */
public abstract class EdgeConnectionTestBase extends FleetTestBase {
    public final ObjectRef secret = new ObjectRef("v1", "Secret", "drover-system", "edge-1");

    @AfterEach
    final void restoreSecret() throws IOException {
        if (!fleet.isPull(edge1)) {
            useKubeconfig(edge1.kubeconfig());
        }
    }

    /** Makes the first edge unreachable for Drover, while the edge itself keeps running. */
    public void disconnectFirstEdge() {
        if (fleet.isPull(edge1)) {
            fleet.agent(edge1).kill();
        } else {
            hub.delete(secret);
        }
    }

    public void reconnectFirstEdge() throws IOException {
        restoreSecret();
        fleet.startAgents();
    }

    public void useKubeconfig(Path file) throws IOException {
        if (!hub.has(secret)) {
            hub.apply(secret, Manifests.EMPTY);
        }
        ObjectNode patch = Json.object();
        patch.putObject("data")
                .put("kubeconfig", Base64.getEncoder().encodeToString(Files.readAllBytes(file)))
                .putNull("exec");
        hub.patch(secret, patch);
    }

    public JsonNode readiness() {
        return Conditions.find(hub.get(ObjectRef.ofEdge(edge1.name())).path("status"), "Ready");
    }

    public void awaitNotReady(String reason, String cause) {
        eventually(() -> assertThat(readiness().toString()).contains("\"False\"", reason, cause));
    }

    public void awaitColour(TestCluster edge, String colour) {
        awaitField(edge, settings, "/data/colour", colour);
    }

    public void setColour(String colour) {
        hub.apply(settings, "data: {colour: " + colour + "}");
    }
}
