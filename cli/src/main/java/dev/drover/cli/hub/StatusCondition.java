package dev.drover.cli.hub;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;

/** A condition in the status of an EdgeCluster or policy. A condition for an older generation counts as Unknown. */
public record StatusCondition(String status, String reason, String message) {
    private static final StatusCondition PENDING =
            new StatusCondition("Unknown", "Pending", "Drover has not reported on it yet; is `drover run` running?");

    public static StatusCondition of(JsonNode object, String type) {
        long generation = object.at("/metadata/generation").asLong();
        return object.at("/status/conditions")
                .valueStream()
                .filter(each -> Json.text(each, "type").equals(type))
                .filter(each -> each.path("observedGeneration").asLong() >= generation)
                .findFirst()
                .map(each -> new StatusCondition(
                        Json.text(each, "status"), Json.text(each, "reason"), Json.text(each, "message")))
                .orElse(PENDING);
    }

    @JsonIgnore
    public boolean isTrue() {
        return status.equals("True");
    }
}
