package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.EdgeListCodec;
import dev.drover.spi.RolloutProgress;
import dev.drover.spi.RolloutWait;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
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
        EdgeListCodec.putNames(rollout, "waitingFor", progress.waitingFor());
        putUnlessEmpty(rollout, "inFlight", progress.inFlight());
        if (!progress.soakingSince().isEmpty()) {
            Map<String, String> texts = new HashMap<>();
            progress.soakingSince().forEach((edge, time) -> texts.put(edge, time.toString()));
            EdgeListCodec.putValues(rollout, SOAKING_SINCE, texts);
        }
        progress.hubCounter().ifPresent(count -> rollout.put(HUB_COUNTER, count));
        progress.byWave()
                .forEach(counts -> rollout.withArrayProperty("byWave")
                        .addObject()
                        .put("edges", counts.edges())
                        .put("updated", counts.updated())
                        .put("passed", counts.passed())
                        .put("failed", counts.failed()));
        putUnlessEmpty(rollout, "failed", progress.failed());
        progress.waiting().ifPresent(wait -> {
            ObjectNode waiting = rollout.putObject("waiting")
                    .put("reason", wait.reason().text())
                    .put("wave", wait.wave())
                    .put("message", wait.message());
            wait.until().ifPresent(time -> waiting.put("until", time.toString()));
        });
        return rollout;
    }

    private static void putUnlessEmpty(ObjectNode rollout, String field, List<String> edges) {
        if (!edges.isEmpty()) {
            EdgeListCodec.putNames(rollout, field, edges);
        }
    }

    /** Reads from a policy's status. A soak whose time cannot be read, as after an edit by hand, starts again. */
    public static Optional<RolloutProgress> read(JsonNode status) {
        return Optional.ofNullable(status.get(ROLLOUT))
                .map(rollout -> new RolloutProgress(
                        rollout.path("revision").asText(),
                        rollout.path("wave").asInt(),
                        rollout.path("waves").asInt(),
                        rollout.path("updated").asInt(),
                        EdgeListCodec.names(rollout, "waitingFor"),
                        EdgeListCodec.names(rollout, "inFlight"),
                        times(EdgeListCodec.values(rollout, SOAKING_SINCE)),
                        rollout.has(HUB_COUNTER)
                                ? OptionalLong.of(rollout.path(HUB_COUNTER).asLong())
                                : OptionalLong.empty(),
                        Json.list(rollout.path("byWave"), RolloutStatusCodec::waveCounts),
                        EdgeListCodec.names(rollout, "failed"),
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

    private static Map<String, Instant> times(Map<String, String> byEdge) {
        Map<String, Instant> times = new HashMap<>();
        byEdge.forEach((edge, text) -> Conditions.parseTime(text).ifPresent(time -> times.put(edge, time)));
        return Map.copyOf(times);
    }
}
