package dev.drover.core.copy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import java.util.Set;

/**
 * The one run of a hub Job on an edge, as its ledger has it.
 *
 * @param uid of the Job on the hub
 * @param end the gist of the status with which it ended; empty until it has been seen to
 * @param intentVersion a resource version of the edge's Jobs from before any request to create this one. It is empty
 *     once the Job is known to have been created, or that can no longer be found out
 */
public record JobRun(String uid, CanonicalJson end, String intentVersion) {
    private static final Set<String> ENDS = Set.of("Complete", "Failed");

    public JobRun(String uid, CanonicalJson end) {
        this(uid, end, "");
    }

    public static JobRun of(String uid, JsonNode status) {
        ObjectNode end = Json.object();
        for (JsonNode condition : status.path("conditions")) {
            if (ENDS.contains(condition.path("type").asText())
                    && condition.path("status").asText().equals("True")) {
                end = status.<ObjectNode>deepCopy().retain("startTime", "completionTime", "succeeded", "failed");
                end.putArray("conditions").add(condition.<ObjectNode>deepCopy().retain("type", "status", "reason"));
            }
        }
        return new JobRun(uid, CanonicalJson.of(end));
    }

    /** Whether the Job may never have been created, and the edge's history can tell. */
    public boolean isIntent() {
        return !intentVersion.isEmpty();
    }

    public boolean hasEnded() {
        return !end.isEmpty();
    }

    /** What stands for the Job once it has gone. */
    public ObjectNode asJob() {
        return Json.object()
                .put("apiVersion", Kind.JOB.apiVersion("v1"))
                .put("kind", Kind.JOB.name())
                .set("status", end.tree());
    }
}
