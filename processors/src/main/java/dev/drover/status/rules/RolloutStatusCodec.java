package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.spi.RolloutStrategy.Progress;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Writes and reads a policy's {@code status.rollout}, a stored format from which a rollout resumes after a restart. */
public final class RolloutStatusCodec {
    private static final String SOAKING_SINCE = "soakingSince";
    private static final String HUB_COUNTER = "hubCounter";

    private RolloutStatusCodec() {}

    static ObjectNode of(Progress progress) {
        ObjectNode rollout = Json.object()
                .put("revision", progress.revision())
                .put("wave", progress.wave())
                .put("waves", progress.waves())
                .put("updated", progress.updated());
        progress.waitingFor().forEach(rollout.putArray("waitingFor")::add);
        progress.inFlight()
                .forEach(edge -> rollout.withArrayProperty("inFlight").add(edge));
        progress.soakingSince()
                .forEach((edge, time) ->
                        rollout.withObjectProperty(SOAKING_SINCE).put(edge, time.toString()));
        progress.hubCounter().ifPresent(count -> rollout.put(HUB_COUNTER, count));
        return rollout;
    }

    public static Optional<Progress> read(HubObject policy) {
        return Optional.ofNullable(policy.status().tree().get("rollout"))
                .map(rollout -> new Progress(
                        rollout.path("revision").asText(),
                        rollout.path("wave").asInt(),
                        rollout.path("waves").asInt(),
                        rollout.path("updated").asInt(),
                        Json.strings(rollout.path("waitingFor")),
                        Json.strings(rollout.path("inFlight")),
                        times(rollout.path(SOAKING_SINCE)),
                        rollout.has(HUB_COUNTER)
                                ? OptionalLong.of(rollout.path(HUB_COUNTER).asLong())
                                : OptionalLong.empty()));
    }

    /** If a time cannot be read, as after an edit by hand, the soaks start again. */
    private static Map<String, Instant> times(JsonNode byEdge) {
        Map<String, Instant> times = new HashMap<>();
        try {
            byEdge.forEachEntry((edge, time) -> times.put(edge, Instant.parse(time.asText())));
        } catch (DateTimeParseException e) {
            return Map.of();
        }
        return Map.copyOf(times);
    }
}
