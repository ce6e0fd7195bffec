package dev.drover.revision;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.ledger.Gzip;
import dev.drover.rollout.rules.EdgePosition;
import dev.drover.rollout.rules.RolloutRecord;
import dev.drover.spi.HubWrite;
import dev.drover.status.rules.RevisionHistoryCodec;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Writes and reads a {@link RolloutRecord}, a stored format: gzipped JSON in one ConfigMap, which has room for tens of
 * thousands of edges that way.
 */
public final class RolloutRecordCodec {
    private static final String KEY = "record.json.gz";
    private static final int FORMAT = 1;

    private RolloutRecordCodec() {}

    /** The write that stores the record, given the policy's ConfigMap for it if there is one. */
    public static HubWrite.Write write(RolloutRecord record, HubObject policy, Optional<HubObject> existing) {
        ObjectNode data =
                Json.object().put(KEY, Base64.getEncoder().encodeToString(Gzip.pack(Json.write(toJson(record)))));
        ObjectKey key = RolloutConfigMaps.record(policy.uid());
        if (existing.isEmpty()) {
            return new HubWrite.Create(key, CanonicalJson.of(RolloutConfigMaps.build(key, policy, data)), List.of());
        }
        return new HubWrite.Patch(existing.get(), CanonicalJson.of(Json.object().set("/binaryData", data)), List.of());
    }

    private static ObjectNode toJson(RolloutRecord record) {
        ObjectNode json = Json.object().put("format", FORMAT);
        RevisionHistoryCodec.putInto(json, record.history());
        ObjectNode edges = json.putObject("edges");
        record.edges().forEach((edge, position) -> {
            ArrayNode fields = edges.putArray(edge)
                    .add(position.revision())
                    .add(position.stage().name());
            if (position.isInFlight()) {
                fields.add(position.since().toEpochMilli())
                        .add(position.previous())
                        .add(position.counter());
            }
        });
        return json;
    }

    /** Empty if the record is damaged. */
    public static Optional<RolloutRecord> read(HubObject configMap) {
        byte[] packed =
                Base64.getDecoder().decode(configMap.at("/binaryData").path(KEY).asText());
        return Gzip.unpack(packed, Json.MAX_TEXT_LENGTH)
                .map(Json::tryParse)
                .filter(json -> json.path("format").asInt() == FORMAT)
                .map(RolloutRecordCodec::fromJson);
    }

    /** An edge whose stage this version does not know is left out, so that its revision counts as not known. */
    private static RolloutRecord fromJson(JsonNode json) {
        Map<String, EdgePosition> edges = new HashMap<>();
        json.path("edges")
                .forEachEntry((edge, fields) -> Stream.of(EdgePosition.Stage.values())
                        .filter(stage -> stage.name().equals(fields.path(1).asText()))
                        .forEach(stage -> edges.put(
                                edge,
                                new EdgePosition(
                                        fields.path(0).asInt(),
                                        stage,
                                        Instant.ofEpochMilli(fields.path(2).asLong()),
                                        fields.path(3).asInt(),
                                        fields.path(4).asLong()))));
        return new RolloutRecord(RevisionHistoryCodec.read(json), edges);
    }
}
