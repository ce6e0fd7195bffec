package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.UnsearchedKinds;
import dev.drover.report.rules.Conditions;
import dev.drover.report.rules.ListingFailure;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Builds an EdgeCluster's status, with its conditions, from what Drover knows of the edge.
 *
 * @param copies how many copies the edge holds or should hold
 * @param isCounted whether that count comes from complete lists, and no policy still chooses the edge
 * @param problems what keeps unwanted copies on the edge
 */
public record EdgeClusterStatus(
        EdgeClusterSpec edge,
        EdgeHealth health,
        Optional<ListingFailure> listingFailure,
        Versions versions,
        int copies,
        boolean isCounted,
        UnsearchedKinds unsearched,
        Safeguards safeguards,
        List<ProblemEntry> problems) {
    /** Both versions are empty before the first contact. A push edge has no agent version. */
    public record Versions(String kubernetes, String agent) {}

    /**
     * Why the brake holds copies on the edge, if it does, whether a restored hub is behind the edge, and whether the
     * edge has left: it is being unjoined, and its ledger is gone.
     */
    public record Safeguards(Optional<String> brake, boolean isHubBehind, boolean hasLeft) {}

    /** Empty while the edge's health is unknown, so that a restart or a short silence costs no write. */
    public Optional<ObjectNode> toStatus(HubObject edgeCluster, Instant now) {
        ObjectNode previous = edgeCluster.status().tree();
        boolean wasReady = Conditions.isTrue(previous, "Ready");
        boolean isUnchanged = previous.path("observedGeneration").asLong() == edgeCluster.generation();
        if (health.is(EdgeHealth.State.UNHEARD) || (health.is(EdgeHealth.State.SILENT) && wasReady && isUnchanged)) {
            return Optional.empty();
        }
        ObjectNode status = Json.object().put("observedGeneration", edgeCluster.generation());
        putKnown(status, "kubernetesVersion", versions.kubernetes(), previous);
        if (edge.hasAgent()) {
            putKnown(status, "agentVersion", versions.agent(), previous);
        }
        boolean wasDrained = isUnchanged && Conditions.isTrue(previous, "Drained");
        ObjectNode drained = drained(wasDrained);
        Stream<ObjectNode> always = Stream.of(ready(wasReady), drained, withdrawalHeld(), hubBehind(previous));
        Stream<ObjectNode> rare = Stream.concat(unjoined(drained).stream(), invalidTimeZone().stream());
        Conditions.putInto(status, Stream.concat(always, rare), edgeCluster, now);
        TopProblems.putInto(status, problems);
        return Optional.of(status);
    }

    private static void putKnown(ObjectNode status, String field, String value, JsonNode previous) {
        String known = value.isEmpty() ? previous.path(field).asText() : value;
        if (!known.isEmpty()) {
            status.put(field, known);
        }
    }

    /** An edge that was Ready stays so through a short silence, and through one failed listing. */
    private ObjectNode ready(boolean wasReady) {
        EdgeHealth shown = health.is(EdgeHealth.State.SILENT) && wasReady ? EdgeHealth.READY : health;
        boolean isReached = shown.is(EdgeHealth.State.READY);
        String contact = edge.hasAgent() && isReached ? "its agent reaches the edge and the hub" : shown.message();
        return listingFailure
                .filter(failure -> isReached && (failure.isLasting() || !wasReady))
                .map(failure -> Conditions.of("Ready", false, ListingFailure.REASON, failure.message()))
                .orElseGet(() -> Conditions.of("Ready", isReached, shown.reason(), contact));
    }

    private Optional<ObjectNode> invalidTimeZone() {
        String message = "Drover knows no time zone " + edge.timeZone() + ", so no rollout window opens on the edge";
        return edge.zone().isPresent()
                ? Optional.empty()
                : Optional.of(Conditions.of("TimeZoneKnown", false, "Invalid", message));
    }

    private ObjectNode withdrawalHeld() {
        Optional<String> brake = safeguards.brake();
        String reason = brake.isPresent() ? "Brake" : "NotHeld";
        return Conditions.of("WithdrawalHeld", brake.isPresent(), reason, brake.orElse("the brake holds no copy here"));
    }

    /** Only the edge's copies can show that the hub is no longer behind. */
    private ObjectNode hubBehind(JsonNode previous) {
        boolean wasBehind = Conditions.isTrue(previous, "HubBehind");
        String message = "the edge has changes that the hub no longer knows of, and is left as it is;"
                + " bring the hub up to date, then run `drover release`";
        return safeguards.isHubBehind() || (wasBehind && !health.is(EdgeHealth.State.READY))
                ? Conditions.of("HubBehind", true, "HubRestored", message)
                : Conditions.of("HubBehind", false, "NotBehind", "no copy here is newer than the hub");
    }

    private Optional<ObjectNode> unjoined(JsonNode drained) {
        String outage = health.is(EdgeHealth.State.READY) ? "" : ": " + health.message();
        String cause =
                Conditions.isTrue(drained) ? "its ledger has yet to be removed" + outage : Conditions.message(drained);
        ObjectNode condition = safeguards.hasLeft()
                ? Conditions.of("Unjoined", true, "Unjoined", "Drover has no copy and no ledger on the edge")
                : Conditions.of("Unjoined", false, "Leaving", cause);
        return edge.isUnjoining() ? Optional.of(condition) : Optional.empty();
    }

    private ObjectNode drained(boolean wasDrained) {
        if (!edge.isDraining()) {
            return Conditions.of("Drained", false, "NotDraining", "spec.drain is not set");
        }
        Optional<Problem> search = unsearched.problem();
        if (search.isPresent() && health.is(EdgeHealth.State.READY)) {
            return Conditions.of("Drained", false, "Unsearched", search.get().message());
        }
        // A drained edge is often switched off next. It stays drained.
        if (copies == 0 && (wasDrained || (isCounted && health.is(EdgeHealth.State.READY)))) {
            String unseen = unsearched.forbidden().isEmpty()
                    ? ""
                    : " of a kind that Drover may list; it was forbidden to search " + unsearched.forbidden();
            return Conditions.of("Drained", true, "Drained", "the edge holds no copy" + unseen);
        }
        if (!health.is(EdgeHealth.State.READY)) {
            return Conditions.of("Drained", false, "Unreachable", "the edge cannot be drained: " + health.message());
        }
        String cause = problems.isEmpty() ? "" : "; " + problems.get(0);
        return Conditions.of("Drained", false, "Draining", "copies are still being withdrawn" + cause);
    }
}
