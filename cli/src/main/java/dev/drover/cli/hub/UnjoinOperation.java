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
import org.jspecify.annotations.Nullable;

/** One edge's way out of the fleet. Drover clears the edge, and what is on the hub goes once it says that it has. */
public record UnjoinOperation(EdgeClusterClient edge) {
    /** Leaves the request on the hub, and says whether Drover has anything to do for it. */
    public boolean begin(EdgeClusterSpec.Leaving how) {
        ObjectNode object = edge.read();
        if (StatusCondition.of(object, "Ready").reason().equals("Duplicate")) {
            return false; // Nothing was written through it, and the ledger there is another's.
        }
        if (object.at("/spec/suspend").asBoolean()) {
            throw new DroverException(
                    edge.name() + " is suspended, so nothing on it can change; set its spec.suspend to false first");
        }
        edge.patch(request(how.name().toLowerCase(Locale.ROOT)));
        return true;
    }

    /** The patch that leaves the request on an EdgeCluster or, given null, takes it back. */
    static ObjectNode request(@Nullable String how) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").putObject("annotations").put(Ownership.UNJOIN, how);
        return patch;
    }

    public void awaitCleared(Duration limit) {
        String remains = hasAgent() ? "EdgeCluster" : "EdgeCluster and Secret";
        edge.await(
                limit,
                this::unjoined,
                obstacle -> edge.name() + " has not left after " + limit.toSeconds() + " s (" + obstacle
                        + "); unjoin it again or, if it is gone for good, delete its " + remains);
    }

    private StatusCondition unjoined(JsonNode object) {
        if (Ownership.annotation(object, Ownership.UNJOIN).isBlank()) {
            throw new DroverException("the unjoin of " + edge.name() + " was called off; unjoin it again to go on");
        }
        // A drained edge is often switched off next. Its ledger alone is not worth waiting for.
        return StatusCondition.of(
                object, StatusCondition.of(object, "Ready").status().equals("False") ? "Drained" : "Unjoined");
    }

    /** Why Drover cannot reach the edge, if it says that it cannot. */
    public Optional<String> outage() {
        return Optional.of(StatusCondition.of(edge.read(), "Ready"))
                .filter(ready -> ready.status().equals("False"))
                .map(StatusCondition::message);
    }

    /** The credentials go first: were this broken off, nothing would be left to name them. */
    public void forget() {
        BlockingKubeClient hub = edge.hub();
        ObjectNode object = edge.read();
        if (EdgeClusterClient.hasAgent(object)) {
            new MailboxProvisioner(hub, edge.name()).end(() -> hub.delete(edge.path()));
        } else {
            edge.dropCredentials(object);
            hub.delete(edge.path());
        }
    }

    public boolean hasAgent() {
        return EdgeClusterClient.hasAgent(edge.read());
    }
}
