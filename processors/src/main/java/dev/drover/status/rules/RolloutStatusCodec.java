package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.RolloutProgress;
import dev.drover.spi.RolloutWait;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Writes and reads a policy's {@code status.rollout}, a stored format from which a rollout resumes after a restart. */
public final class RolloutStatusCodec {
    static final String ROLLOUT = "rollout";

    private static final String SOAKING_SINCE = "soakingSince";
    private static final String HUB_COUNTER = "hubCounter";

    private RolloutStatusCodec() {}

    static ObjectNode of(RolloutProgress progress) {
        ObjectNode rollout = Json.object()
                .put("revision", progress.inputHash())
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
        progress.byWave()
                .forEach(counts -> rollout.withArrayProperty("byWave")
                        .addObject()
                        .put("edges", counts.edges())
                        .put("updated", counts.updated())
                        .put("passed", counts.passed())
                        .put("failed", counts.failed()));
        progress.failed().forEach(edge -> rollout.withArrayProperty("failed").add(edge));
        progress.waiting().ifPresent(wait -> {
            ObjectNode waiting = rollout.putObject("waiting")
                    .put("reason", wait.reason().text())
                    .put("wave", wait.wave())
                    .put("message", wait.message());
            wait.until().ifPresent(time -> waiting.put("until", time.toString()));
        });
        return rollout;
    }

    /** Reads from a policy's status. A soak whose time cannot be read, as after an edit by hand, starts again. */
    public static Optional<RolloutProgress> read(JsonNode status) {
        return Optional.ofNullable(status.get(ROLLOUT))
                .map(rollout -> new RolloutProgress(
                        rollout.path("revision").asText(),
                        rollout.path("wave").asInt(),
                        rollout.path("waves").asInt(),
                        rollout.path("updated").asInt(),
                        Json.strings(rollout.path("waitingFor")),
                        Json.strings(rollout.path("inFlight")),
                        times(rollout.path(SOAKING_SINCE)),
                        rollout.has(HUB_COUNTER)
                                ? OptionalLong.of(rollout.path(HUB_COUNTER).asLong())
                                : OptionalLong.empty(),
                        Json.list(rollout.path("byWave"), RolloutStatusCodec::waveCounts),
                        Json.strings(rollout.path("failed")),
                        waiting(rollout.path("waiting"))));
    }

    private static RolloutProgress.WaveCounts waveCounts(JsonNode counts) {
        return new RolloutProgress.WaveCounts(
                counts.path("edges").asInt(),
                counts.path("updated").asInt(),
                counts.path("passed").asInt(),
                counts.path("failed").asInt());
    }

    private static Optional<RolloutWait> waiting(JsonNode waiting) {
        return RolloutWait.Reason.parse(Json.text(waiting, "reason"))
                .map(reason -> new RolloutWait(
                        reason,
                        waiting.path("wave").asInt(),
                        Json.text(waiting, "message"),
                        Conditions.parseTime(Json.text(waiting, "until"))));
    }

    private static Map<String, Instant> times(JsonNode byEdge) {
        Map<String, Instant> times = new HashMap<>();
        byEdge.forEachEntry(
                (edge, text) -> Conditions.parseTime(text.asText()).ifPresent(time -> times.put(edge, time)));
        return Map.copyOf(times);
    }
}
