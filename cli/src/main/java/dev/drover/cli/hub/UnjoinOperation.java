package dev.drover.cli.hub;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The steps of {@code drover unjoin}: ask Drover to clear the edge, wait for that, and delete its hub objects. */
public record UnjoinOperation(EdgeClusterClient edge) {
    /** Annotates the EdgeCluster with the request, and returns whether Drover has anything to clear. */
    public boolean begin(EdgeClusterSpec.UnjoinMode how) {
        ObjectNode object = edge.read();
        if (StatusCondition.of(object, "Ready").reason().equals("Duplicate")) {
            return false; // Nothing was written through a duplicate, and the ledger there is another edge's.
        }
        if (object.at("/spec/suspend").asBoolean()) {
            throw new DroverException(
                    edge.name() + " is suspended, so nothing on it can change; set its spec.suspend to false first");
        }
        edge.patch(request(how.name().toLowerCase(Locale.ROOT)));
        return true;
    }

    /** The patch that sets the unjoin annotation or, given null, removes it. */
    static ObjectNode request(@Nullable String how) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").putObject("annotations").put(Ownership.UNJOIN, how);
        return patch;
    }

    public void awaitCleared(Duration limit) {
        String remains = hasAgent() ? "EdgeCluster" : "EdgeCluster and Secret";
        UnaryOperator<String> timeoutMessage = lastMessage -> edge.name() + " has not left after " + limit.toSeconds()
                + " s (" + lastMessage + "); unjoin it again or, if it is gone for good, delete its " + remains;
        edge.await(limit, this::unjoined, timeoutMessage);
    }

    private StatusCondition unjoined(JsonNode object) {
        if (Ownership.annotation(object, Ownership.UNJOIN).isBlank()) {
            throw new DroverException("the unjoin of " + edge.name() + " was called off; unjoin it again to go on");
        }
        // A drained edge is often switched off next, and the removal of its ledger alone is not worth waiting for.
        return StatusCondition.of(
                object, StatusCondition.of(object, "Ready").status().equals("False") ? "Drained" : "Unjoined");
    }

    /** Why Drover cannot reach the edge, if the Ready condition is False. */
    public Optional<String> outage() {
        return Optional.of(StatusCondition.of(edge.read(), "Ready"))
                .filter(ready -> ready.status().equals("False"))
                .map(StatusCondition::message);
    }

    /** Deletes the credentials and then the EdgeCluster. An interruption in the other order would orphan them. */
    public void deleteFromHub() {
        BlockingKubeClient hub = edge.hub();
        ObjectNode object = edge.read();
        if (EdgeClusterClient.hasAgent(object)) {
            new MailboxProvisioner(hub, edge.name()).delete(() -> hub.delete(edge.path()));
        } else {
            edge.deleteCredentials(object);
            hub.delete(edge.path());
        }
    }

    public boolean hasAgent() {
        return EdgeClusterClient.hasAgent(edge.read());
    }
}
