package dev.drover.core.copy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;

/**
 * A Job that the hub shows as started or ended. It stands in for the record that an edge's lost ledger may have had.
 *
 * @param key its identity on that edge
 * @param uid of the Job on the hub
 * @param isComplete whether it has completed on every edge that it was sent to
 */
public record StartedJob(ObjectKey key, String uid, boolean isComplete) {
    /** A Job that has failed, or is still running, on some edge says nothing of how it ended on this one. */
    public JobRun asRun() {
        if (!isComplete) {
            return new JobRun(uid, CanonicalJson.EMPTY);
        }
        ObjectNode status = Json.object();
        status.putArray("conditions").addObject().put("type", "Complete").put("status", "True");
        return JobRun.of(uid, status);
    }
}
