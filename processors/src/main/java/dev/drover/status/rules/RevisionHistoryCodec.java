package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.RevisionHistory;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Writes and reads {@code revisions} and {@code rolledBack}, a stored format in a status and in a rollout record. */
public final class RevisionHistoryCodec {
    static final String REVISIONS = "revisions";
    static final String ROLLED_BACK = "rolledBack";

    private RevisionHistoryCodec() {}

    public static void putInto(ObjectNode parent, RevisionHistory history) {
        for (RevisionHistory.Item item : history.revisions()) {
            ObjectNode revision = parent.withArrayProperty(REVISIONS)
                    .addObject()
                    .put("revision", item.number())
                    .put("digest", item.digest())
                    .put("created", item.created().toString())
                    .put("passed", item.hasPassed());
            if (item.isUndone()) {
                revision.put("undone", true);
            }
        }
        history.undo()
                .ifPresent(undo -> parent.putObject(ROLLED_BACK)
                        .put("from", undo.from())
                        .put("to", undo.to())
                        .put("automatic", undo.isAutomatic()));
    }

    public static RevisionHistory read(JsonNode parent) {
        List<RevisionHistory.Item> revisions = Json.list(
                parent.path(REVISIONS),
                each -> new RevisionHistory.Item(
                        each.path("revision").asInt(),
                        Json.text(each, "digest"),
                        Conditions.parseTime(Json.text(each, "created")).orElse(Instant.EPOCH),
                        each.path("passed").asBoolean(),
                        each.path("undone").asBoolean()));
        Optional<RevisionHistory.Undo> undo = Optional.ofNullable(parent.get(ROLLED_BACK))
                .map(each -> new RevisionHistory.Undo(
                        each.path("from").asInt(),
                        each.path("to").asInt(),
                        each.path("automatic").asBoolean()));
        return new RevisionHistory(revisions, undo);
    }
}
