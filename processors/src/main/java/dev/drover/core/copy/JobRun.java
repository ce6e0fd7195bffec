package dev.drover.core.copy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import java.util.Set;

/**
 * An edge ledger's record that a hub Job has run on that edge, or is about to, so that it never runs twice.
 *
 * @param uid the UID of the Job on the hub
 * @param finalStatus the essentials of the Job's final status; empty until the Job has been seen to end
 * @param intentVersion a resource version of the edge's Jobs from before any request to create this Job. It is empty
 *     once the Job is known to have been created, or once that can no longer be found out
 */
public record JobRun(String uid, CanonicalJson finalStatus, String intentVersion) {
    private static final Set<String> ENDS = Set.of("Complete", "Failed");

    public JobRun(String uid, CanonicalJson finalStatus) {
        this(uid, finalStatus, "");
    }

    public static JobRun of(String uid, JsonNode status) {
        ObjectNode end = Json.object();
        for (JsonNode condition : status.path("conditions")) {
            if (ENDS.contains(Json.text(condition, "type")) && "True".equals(Json.text(condition, "status"))) {
                end = status.<ObjectNode>deepCopy().retain("startTime", "completionTime", "succeeded", "failed");
                end.putArray("conditions").add(condition.<ObjectNode>deepCopy().retain("type", "status", "reason"));
            }
        }
        return new JobRun(uid, CanonicalJson.of(end));
    }

    /** Whether the Job may never have been created, which a watch from {@link #intentVersion} can find out. */
    public boolean isIntent() {
        return !intentVersion.isEmpty();
    }

    public boolean hasEnded() {
        return !finalStatus.isEmpty();
    }

    /** A Job object with the recorded status, which stands in for the Job once it has left the edge. */
    public ObjectNode asJob() {
        ObjectNode job = Json.object().put("apiVersion", Kind.JOB.apiVersion("v1"));
        return job.put("kind", Kind.JOB.name()).set("status", finalStatus.tree());
    }
}
